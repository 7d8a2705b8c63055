"""What `collect` remembers, in collected/<assignment>/.

ledger.json       who handed in what
log.txt           what became of each file of each download
roster.csv        the LMS's class list, if one was given
<student>/<n>/    earlier attempts, and files that were set aside
"""

import json
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from workbook.classroom.collecting.owners import Source
from workbook.classroom.course import Course
from workbook.classroom.record import write_whole
from workbook.errors import WorkbookError

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """What is known of the attempt that lies in submitted/."""

    student: str
    name: str
    source: Source
    late: bool
    file_id: int
    modified: float
    digest: str
    by_mail: bool = False  # a plain file that replaced an attempt from the LMS
    earlier: tuple[str, ...] = ()  # the digests of the student's other attempts


def collected(course: Course, assignment: str) -> Path:
    return course.root / "collected" / assignment


def roster_file(course: Course, assignment: str) -> Path:
    return collected(course, assignment) / "roster.csv"


def read_ledger(course: Course, assignment: str) -> dict[str, Receipt]:
    path = collected(course, assignment) / "ledger.json"
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise WorkbookError(f"{path} was written by a later workbook. Upgrade to read it.")
        return {
            one["student"]: Receipt(
                **one | {"source": Source(one["source"]), "earlier": tuple(one["earlier"])}
            )
            for one in stored["hand_ins"]
        }
    except (ValueError, KeyError, TypeError) as error:
        raise WorkbookError(
            f"{path} is damaged. Delete it and collect the latest download again; no work is lost."
        ) from error


def write_ledger(course: Course, assignment: str, ledger: dict[str, Receipt]) -> None:
    stored = {"format": FORMAT, "hand_ins": [asdict(one) for one in ledger.values()]}
    write_whole(collected(course, assignment) / "ledger.json", json.dumps(stored, indent=1))


def add_to_log(course: Course, assignment: str, download: Path, text: str) -> Path:
    path = collected(course, assignment) / "log.txt"
    with path.open("a", encoding="utf-8", errors="replace") as log:
        log.write(f"# {time.strftime('%Y-%m-%d %H:%M')} {download.name}\n{text}\n\n")
    return path
