"""What the grader and the sandbox tell each other, as JSON."""

from dataclasses import dataclass, field
from typing import Any

JOB_FILE = "job.json"
REPORTS_FILE = "reports.jsonl"
WORK_FOLDER = "work"
MEGABYTE = 2**20


@dataclass
class Settings:
    """What a watcher is started with."""

    confined: bool
    hidden: list[str]
    preload: list[str]
    cell_seconds: float
    memory_mb: int
    processes: int
    file_mb: int
    disk_mb: int
    output_characters: int


@dataclass
class Step:
    """One code cell to run."""

    number: int
    source: str
    locked: bool = False
    points: float | None = None
    """Set for a test."""
    hidden_lines: list[int] = field(default_factory=list)
    protects: list[str] = field(default_factory=list)
    """Names that tests must find as this cell left them."""


@dataclass
class Job:
    steps: list[Step]
    lesson: str | None
    protected_builtins: list[str]
    student_modules: list[str]
    """The student's files and folders that `import` could find."""


@dataclass
class Report:
    """What happened in one step."""

    number: int
    outputs: list[dict[str, Any]] = field(default_factory=list)
    score: float = 0
    """Above zero only for a test that ran to its end."""
    error: str = ""
    """Plain text that completes "The cell ...". Empty if the cell ran to its end."""
    stopped: bool = False
    """The cell met a limit or ended the process, so the error is the whole story."""
    lacks_resource: bool = False
    """The error was a missing module, file or permission."""
    outcome: str = ""
    explanation: str = ""
    mistake: str | None = None
    evidence: list[list[str]] = field(default_factory=list)
    key: str | None = None


def too_slow(settings: Settings) -> str:
    return f"was stopped after {settings.cell_seconds:g} seconds"


def too_large(settings: Settings) -> str:
    return f"needed more than {settings.memory_mb} MB of memory"
