"""What the commands print."""

from itertools import chain
from pathlib import Path

from workbook.classroom.class_list import Member
from workbook.classroom.collecting.collect import Change, Fate, Summary
from workbook.classroom.collecting.owners import Source
from workbook.classroom.lms.fill import Filled
from workbook.classroom.pages.feedback import upload_name
from workbook.classroom.wording import counted, printable, section, tally

MOST_LINES = 20


def collection(summary: Summary, complete: bool = False) -> str:
    """Complete, it lists every file. Otherwise it counts those that went as expected."""
    most = None if complete else MOST_LINES
    lines = [
        f"A {summary.source} download of {counted(len(summary.changes), 'student')}: "
        f"{tally(summary.changes.values())}.",
        f"{counted(len(summary.files), 'file')}: {tally(f[0] for f in summary.files)}.",
    ]
    for fate in Fate:
        if complete or fate in (Fate.SET_ASIDE, Fate.NO_OWNER, Fate.REFUSED):
            files = [
                f"{name}: {why}" if why else name for f, name, why in summary.files if f is fate
            ]
            lines += section(f"Files {fate}", files, most)
    again = [student for student, change in summary.changes.items() if change is Change.REPLACED]
    lines += section("Resubmitted; the earlier attempt is kept in collected/", again, most)
    lines += section("No notebook of this assignment", summary.without_notebook, most)
    lines += section("Late", summary.late, most)
    return printable("\n".join(lines))


def returning(upload: Path, served: list[Member]) -> str:
    lines = [f"To return them all at once, upload {upload} to the assignment."]
    if any(member.source is Source.CANVAS for member in served):
        lines += [
            "Canvas names each page after the student's upload: tell them to save it as .html."
        ]
    lines += section("Not in that zip", (one.label for one in served if not upload_name(one)))
    return printable("\n".join(lines))


def filling(filled: Filled) -> str:
    lines = [
        *section("Changed", filled.changed),
        *chain(*(section(f"Left as it was, {why}", who) for why, who in filled.left_alone.items())),
        *section("In the gradebook, with no hand-in", filled.no_hand_in),
        *section("Handed in, with no row in the gradebook", filled.no_row),
        *section("Late", filled.late),
    ]
    return printable("\n".join(lines))
