"""Run one notebook's cells in this process, and report on each."""

import ast
import builtins
import contextlib
import inspect
import json
import linecache
import os
import shutil
import signal
import sys
import tempfile
import traceback
from dataclasses import asdict
from importlib.util import find_spec
from multiprocessing.synchronize import Semaphore
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from IPython.core.inputtransformer2 import TransformerManager

from workbook.classroom.grading.sandbox import job as protocol
from workbook.classroom.grading.sandbox.confinement import Confinement
from workbook.classroom.grading.sandbox.job import MEGABYTE, Job, Report, Settings, Step
from workbook.classroom.grading.sandbox.scoring import worth
from workbook.classroom.grading.sandbox.shell import CELL_FILE, Shell, Stream, describe


def run(
    folder: Path,
    settings: Settings,
    confinement: Confinement | None,
    arrived: Semaphore,
    proceed: Semaphore,
) -> None:
    """Stop before each step, and after the last, so that the watcher knows which to blame."""
    stored = json.loads((folder / protocol.JOB_FILE).read_bytes())
    job = Job(**stored | {"steps": [Step(**step) for step in stored["steps"]]})
    with (folder / protocol.REPORTS_FILE).open("w", encoding="utf-8", buffering=1) as reports:
        _move_in(folder / protocol.WORK_FOLDER, job.student_modules)
        session = Session(job, settings)
        if os.name == "posix":
            _set_limits(settings)
        if confinement:
            confinement.enter(folder / protocol.WORK_FOLDER)
        session.take_streams()
        process = os.getpid()
        for step in job.steps:
            arrived.release()
            proceed.acquire()
            report = session.run(step)
            if os.getpid() != process:
                os._exit(0)
            reports.write(json.dumps(asdict(report)) + "\n")
    arrived.release()
    proceed.acquire()


def _move_in(work: Path, student_modules: list[str]) -> None:
    os.chdir(work)
    for name in student_modules:
        module = name.partition(".")[0]
        if module in sys.modules or ((spec := find_spec(module)) and spec.origin):
            (shutil.rmtree if Path(name).is_dir() else os.remove)(name)
    sys.path.insert(0, str(work))
    sys.argv = [""]
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(work)
    np.random.seed()


def _set_limits(settings: Settings) -> None:
    """The kernel's limits. The watcher holds the sums over processes, and the clock."""
    import resource

    os.setsid()
    memory = psutil.Process().memory_info().vms + 2 * settings.memory_mb * MEGABYTE
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_DATA: memory,
        resource.RLIMIT_FSIZE: settings.file_mb * MEGABYTE,
        resource.RLIMIT_NOFILE: 256,
    }
    for kind, limit in limits.items():
        # This is refused where the system's own limit is lower.
        with contextlib.suppress(ValueError):
            resource.setrlimit(kind, (limit, limit))


class Session:
    def __init__(self, job: Job, settings: Settings) -> None:
        self.job, self.settings = job, settings
        self.shell = Shell.start(settings.output_characters)
        self.outputs = self.shell.outputs
        self.protected = {name: getattr(builtins, name) for name in job.protected_builtins}
        self.locked_files = {CELL_FILE.format(step.number) for step in job.steps if step.locked}
        self.interrupted = self.running = False

    def take_streams(self) -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in range(3):
            os.dup2(nowhere, descriptor)
        sys.stdout, sys.stderr = Stream("stdout", self.outputs), Stream("stderr", self.outputs)

    def run(self, step: Step) -> Report:
        self.outputs.start_cell()
        report = Report(step.number)
        streams, depth = (sys.stdout, sys.stderr), sys.getrecursionlimit()
        signal.signal(signal.SIGINT, self._interrupt)
        self.interrupted, self.running = False, True
        try:
            value = self._evaluate(step)
            if step.points is not None:
                self._score(value, step.points, report)
        except BaseException as error:
            self.running = False
            self.outputs.error(error)
        self.running = False
        sys.stdout, sys.stderr = streams
        sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))
        # Magics and widgets show an error and carry on, so any that was shown counts.
        if self.outputs.errors:
            self._explain(self.outputs.errors[-1], step, report)
        if self.interrupted:
            report = Report(step.number, error=protocol.too_slow(self.settings), stopped=True)
        self.shell.events.trigger("post_execute")
        namespace = self.shell.user_ns
        self.protected |= {name: namespace[name] for name in step.protects if name in namespace}
        if self.job.lesson and step.points is not None:
            from course_lib.exercises import load

            report.key = load(self.job.lesson).key
        report.outputs = self.outputs.finish()
        return report

    def _interrupt(self, *_: Any) -> None:
        if self.running:
            self.interrupted = True
            raise KeyboardInterrupt

    def _evaluate(self, step: Step) -> Any:
        """Run the cell and return its last value. No display setting or hook comes between."""
        shell, is_test = self.shell, step.points is not None
        code = (TransformerManager() if is_test else shell).transform_cell(step.source)
        filename = CELL_FILE.format(step.number)
        linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
        shell.history_manager.store_inputs(shell.execution_count, code, step.source)
        shell.execution_count += 1
        tree = ast.parse(code, filename)
        if is_test:
            self._undo_rebinding(tree)
        parts: list[tuple[Any, str]] = [(tree, "exec")]
        if tree.body and isinstance(last := tree.body[-1], ast.Expr):
            parts.append((ast.Expression(last.value), "eval"))
            tree.body.pop()
        value = None
        with shell.builtin_trap:
            for part, mode in parts:
                compiled = compile(part, filename, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                value = eval(compiled, shell.user_ns)
                if compiled.co_flags & inspect.CO_COROUTINE:
                    value = shell.loop_runner(value)
            if value is None or shell.displayhook.semicolon_at_end_of_expression(code):
                return None
            shell.user_ns["_"] = value
            self.outputs.display(shell.display_formatter.format(value)[0])
        return value

    def _undo_rebinding(self, test: ast.Module) -> None:
        """Where a student has reused a name such as `assert_equal`, the test gets the original."""
        namespace, nodes = self.shell.user_ns, list(ast.walk(test))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
        for node in nodes:
            own |= {getattr(node, part, "") for part in ("name", "asname", "arg")}
        for name in names:
            if name.id in self.protected and name.id not in own:
                original = self.protected[name.id]
                if namespace.get(name.id, getattr(builtins, name.id, None)) is not original:
                    name.id = f"_instructors_{name.id}"
                    namespace[name.id] = original

    def _score(self, value: Any, points: float, report: Report) -> None:
        score = worth(value, points)
        if self.outputs.stderr_writers & self.locked_files:
            report.error = "reported a failure"
        elif score is None:
            report.error = f"ended in a value that is no mark between 0 and {points:g}"
        else:
            report.score = score
            if score < points:
                report.error = f"gave {score:g} of {points:g} points"

    def _explain(self, error: BaseException, step: Step, report: Report) -> None:
        report.score = 0
        report.lacks_resource = isinstance(error, ImportError | OSError)
        checking = sys.modules.get("course_lib.checking")
        lines = [
            line
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename == CELL_FILE.format(step.number)
        ]
        unplaced = not lines or step.source.lstrip().startswith("%%")
        if checking and isinstance(error, checking.CheckFailed):
            verdict = error.verdict
            report.error, report.outcome = "failed", str(verdict.outcome)
            report.explanation, report.mistake = verdict.explanation, verdict.mistake
            report.evidence = [list(pair) for pair in verdict.evidence]
        elif isinstance(error, MemoryError):
            report.error, report.stopped = protocol.too_large(self.settings), True
        elif isinstance(error, SystemExit):
            report.error, report.stopped = "called exit()", True
        elif step.hidden_lines and (unplaced or set(lines) & set(step.hidden_lines)):
            # The message could quote the hidden test or the value that it expects.
            report.error = f"failed in its hidden part, with {type(error).__name__}"
        else:
            report.error = f"raised {describe(error)}"
            if lines and isinstance(error, AssertionError):
                line = linecache.getline(CELL_FILE.format(step.number), lines[0])
                report.evidence = [["The line that failed", line.strip()]]
