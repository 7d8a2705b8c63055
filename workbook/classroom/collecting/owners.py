"""Tell from a download's file names where it comes from and whose each file is."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath

from workbook.classroom.grading.reading import is_notebook

Parts = tuple[str, ...]

MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_(?:file|onlinetext)(?:_(.*))?", re.DOTALL)
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?(anon_[A-Za-z0-9]{5})_(?:(\d+)_(.+)|(\w+\.html))")
# A look-ahead, because "a_1_2_3_b" can be read in two ways that overlap.
CANVAS_NUMBERS = re.compile(r"(?:^|(?<=_))(?=([1-9]\d{0,19})_([1-9]\d{0,19})_(.+))")
CANVAS_TEXT = re.compile(r"(.*_)(\d+)_((?:text|link)\.html)")
# What browsers, Jupyter and file managers add to the name of a copy.
COPY_MARK = re.compile(r"(?: ?\((\d{1,3})\)|-Copy(\d{1,3})|-checkpoint|(?: -)? [Cc]opy)+$")


class Source(StrEnum):
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    PLAIN = "plain"


@dataclass(frozen=True)
class Owner:
    """Whose a file is, and its `path` as the student named it."""

    source: Source
    student: str
    name: str
    path: Parts
    late: bool = False
    file_id: int = 0  # Canvas numbers uploads in order


def identify(files: Sequence[Parts], assignment: str) -> dict[Parts, Owner]:
    """The owner of each file that has one."""
    if moodle := {parts: owner for parts in files if (owner := _moodle(parts))}:
        return moodle
    return _canvas(files) or _plain(files, assignment)


def copy_number(name: str) -> int:
    mark = COPY_MARK.search(_stem(name))
    return int(mark[1] or mark[2] or 0) if mark else 0


def _stem(name: str) -> str:
    return re.sub(r"\.ipynb$", "", PurePosixPath(name).stem, flags=re.IGNORECASE)


def _moodle(parts: Parts) -> Owner | None:
    for index, part in enumerate(parts):
        if match := MOODLE.fullmatch(part):
            name, number, uploaded = match.groups()
            path = (*filter(None, [uploaded]), *parts[index + 1 :])
            return Owner(Source.MOODLE, number, name, path or (part,))
    return None


def _canvas(files: Sequence[Parts]) -> dict[Parts, Owner]:
    readings = {parts: found for parts in files if (found := _canvas_readings(parts))}
    notebooks = [parts for parts in files if is_notebook(parts[-1])]
    if 2 * sum(parts in readings for parts in notebooks) < len(notebooks):
        return {}
    # Names and uploads can hold numbers too. A class's ids are of one size, so where a file name
    # can be read in several ways, the files that cannot show which pair of numbers is meant.
    sure = [found[0] for found in readings.values() if len(found) == 1]
    sizes = [_sizes(owner) for owner in sure if owner.file_id and owner.student.isdigit()]
    typical = [statistics.median(column) for column in zip(*sizes, strict=True)]

    def strangeness(owner: Owner) -> float:
        return math.dist(_sizes(owner), typical) if typical else len(owner.student) < 3

    owners = {
        parts: min(found, key=strangeness) if len(found) > 1 else found[0]
        for parts, found in readings.items()
    }
    return owners if _ids_tell_apart(owners.values()) else {}


def _sizes(owner: Owner) -> tuple[float, float]:
    # A class's accounts differ in age by years, and its uploads by days.
    return math.log(int(owner.student)), 10 * math.log(owner.file_id)


def _canvas_readings(parts: Parts) -> list[Owner]:
    # Canvas renames files and never makes folders; a student's zip is the one kind of "folder".
    for index, part in enumerate(parts):
        rest = parts[index + 1 :]
        if rest and not part.lower().endswith(".zip"):
            continue
        if match := CANVAS_ANONYMOUS.fullmatch(part):
            late, token, file_id, uploaded, text = match.groups()
            if not token[5:].isdigit() or not re.match(r"[1-9]\d*_", uploaded or ""):
                path = (uploaded or text, *rest)
                return [Owner(Source.CANVAS, token, "", path, bool(late), int(file_id or 0))]
        found = [
            _canvas_owner(part[: match.start()], match[1], int(match[2]), (match[3], *rest))
            for match in CANVAS_NUMBERS.finditer(part)
        ]
        if not found and (match := CANVAS_TEXT.fullmatch(part)):
            found = [_canvas_owner(match[1], match[2], 0, (match[3], *rest))]
        if found:
            return found
    return []


def _canvas_owner(prefix: str, student: str, file_id: int, path: Parts) -> Owner:
    name, late = re.subn(r"_(LATE|late)_$|^LATE_$", "", prefix)
    return Owner(Source.CANVAS, student, name.strip("_"), path, bool(late), file_id)


def _ids_tell_apart(owners: Iterable[Owner]) -> bool:
    """False for names such as ann_2026_10_work and bob_2026_10_work, which only look like ids."""
    names, uploads = defaultdict(set), defaultdict(set)
    for owner in owners:
        names[owner.student].add(owner.name)
        if owner.file_id:
            uploads[owner.student, owner.file_id].add(COPY_MARK.sub("", _stem(owner.path[0])))
    return all(len(seen) == 1 for seen in (*names.values(), *uploads.values()))


def _plain(files: Sequence[Parts], assignment: str) -> dict[Parts, Owner]:
    """A student is a folder, a zip or a notebook's name, below any folders that wrap them all."""
    work = [parts for parts in files if is_notebook(parts[-1])]
    depth = 0
    while work and _only_wraps(work, depth, assignment):
        depth += 1
    owners = {}
    for parts in files:
        if not work or parts[:depth] != work[0][:depth] or len(parts) == depth:
            continue
        top, *rest = parts[depth:]
        name = _name_in(top, assignment, is_file=not rest) or _stem(top)
        # An id is a folder name, and nbgrader puts it into glob patterns.
        student = re.sub(r"[^\w.@-]+", "_", name).strip("_.")[:60]
        owners[parts] = Owner(Source.PLAIN, student, name, tuple(rest) or (top,))
    # A loose list or note is no student, but ann.pdf goes with ann.ipynb.
    students = {
        owner.student
        for parts, owner in owners.items()
        if is_notebook(parts[-1]) or len(parts) > depth + 1 or parts[-1].lower().endswith(".zip")
    } - {""}
    return {parts: owner for parts, owner in owners.items() if owner.student in students}


def _only_wraps(notebooks: Sequence[Parts], depth: int, assignment: str) -> bool:
    if len({parts[depth] for parts in notebooks}) > 1:
        return False
    if any(len(parts) == depth + 1 for parts in notebooks):
        return False
    return any(
        _name_in(part, assignment, is_file=part is parts[-1])
        for parts in notebooks
        for part in parts[depth + 1 :]
    )


def _name_in(part: str, assignment: str, is_file: bool) -> str:
    """What is left of a file's or folder's name without the assignment's name and copy marks."""
    name = _stem(part) if is_file or part.lower().endswith(".zip") else part
    name = re.sub(r"^Copy of ", "", COPY_MARK.sub("", name))
    whole_word = rf"(?<![^\W_]){re.escape(assignment)}(?![^\W_])"
    return re.sub(whole_word, "", name, flags=re.IGNORECASE).strip(" _-")
