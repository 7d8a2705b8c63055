"""What a learner has solved: one line a success, added to a file that `workbook start` makes.

Lines are only ever added, so several kernels can share the file and damage stays local.
"""

import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

FILE_NAME = "progress.jsonl"


def find() -> Path | None:
    """A kernel runs in its lesson's folder, and the file lies there or one level up."""
    with suppress(OSError):
        for folder in (Path.cwd(), Path.cwd().parent):
            if (folder / FILE_NAME).is_file():
                return folder / FILE_NAME
    return None


def read(path: Path | None) -> defaultdict[str, set[str]]:
    """The solved exercises of each lesson. Unreadable lines are passed over."""
    solved: defaultdict[str, set[str]] = defaultdict(set)
    with suppress(OSError):
        for line in path.read_bytes().splitlines() if path else []:
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                entry = json.loads(line)
                solved[entry["lesson"]].add(entry["solved"])
    return solved


def record(lesson_id: str, exercise_id: str) -> None:
    path = find()
    if path and exercise_id not in read(path)[lesson_id]:
        with suppress(OSError), path.open("a", encoding="utf-8") as file:
            # The line break comes first, to end a line that was cut off.
            file.write("\n" + json.dumps({"lesson": lesson_id, "solved": exercise_id}))
