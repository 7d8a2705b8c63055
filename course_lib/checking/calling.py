"""Call a learner's function: on a copy of the input, quietly, and watching what it calls."""

import copy
import inspect
import io
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import FrameType
from typing import Any

from course_lib.checking.compare import plain


@dataclass
class Call:
    result: Any = None
    error: BaseException | None = None
    printed: str = ""
    borrowed: str | None = None  # the first forbidden routine that it called

    @property
    def failed_line(self) -> str:
        """The last line outside any library that ran before the error."""
        frames = traceback.extract_tb(self.error.__traceback__) if self.error else []
        libraries = ("site-packages", "course_lib")
        own = [frame for frame in frames if not any(part in frame.filename for part in libraries)]
        return (own[-1].line or "") if own else ""


def call(
    function: Callable[..., Any], args: tuple[Any, ...], forbidden: Sequence[Any] = ()
) -> Call:
    """`forbidden` holds modules, classes, functions, properties and dotted names."""
    prefixes = tuple(f"{_dotted_name(routine)}." for routine in forbidden)
    record, args, printed = Call(), copy.deepcopy(args), io.StringIO()

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and record.borrowed is None:
            routine = frame.f_code.co_qualname
            if f"{frame.f_globals.get('__name__')}.{routine}.".startswith(prefixes):
                record.borrowed = routine.removesuffix(".__init__")

    # A profiler written in C cannot be put back from Python.
    earlier = profiler if callable(profiler := sys.getprofile()) else None
    # nbgrader scores anything on stderr as a failure, a harmless warning included.
    with redirect_stdout(printed), redirect_stderr(printed):
        try:
            sys.setprofile(watch if prefixes else earlier)
            result = function(*args)
            record.result = plain(result) if isinstance(result, Iterator) else result
        except (Exception, SystemExit) as error:
            record.error = error
        finally:
            sys.setprofile(earlier)
    record.printed = printed.getvalue()
    return record


def _dotted_name(routine: Any) -> str:
    if isinstance(routine, str):
        return routine
    if inspect.ismodule(routine):
        return str(routine.__name__)
    function = getattr(routine, "fget", None) or getattr(routine, "func", routine)
    return f"{function.__module__}.{function.__qualname__}"
