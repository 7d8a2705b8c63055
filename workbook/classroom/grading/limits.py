"""The limits on students' code, which a course sets in nbgrader_config.py as `c.Limits.<name>`."""

from traitlets import Bool, Float, Integer, default
from traitlets.config import Configurable


class Limits(Configurable):
    cell_seconds = Float(min=0.1, help="Wall time for one cell.").tag(config=True)
    memory_mb = Integer(2048, min=256, help="Memory, over all processes.").tag(config=True)
    processes = Integer(32, min=1, help="Processes at one time.").tag(config=True)
    file_mb = Integer(100, min=32, help="The size of one written file.").tag(config=True)
    disk_mb = Integer(500, min=1, help="The size of all written files.").tag(config=True)
    output_characters = Integer(20_000, min=100, help="Text kept of one cell.").tag(config=True)

    @default("cell_seconds")
    def _as_nbgrader_is_set(self) -> float:
        timeouts = (self.config.get(name, {}) for name in ("Execute", "ExecutePreprocessor"))
        seconds = next((found["timeout"] for found in timeouts if "timeout" in found), 30)
        # nbgrader takes None and -1 for no limit, but no hand-in may stop the class.
        return seconds if seconds and seconds > 0 else 3600


class Sandbox(Configurable):
    unconfined = Bool(False, help="Run students' code with all of your own rights.").tag(
        config=True
    )
