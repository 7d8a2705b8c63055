"""The whole course at a glance: what is solved, and what comes next."""

from dataclasses import dataclass
from pathlib import Path

from course_lib.checking import Autograded, Lesson, progress
from course_lib.exercises import LESSON_IDS, load


@dataclass(frozen=True)
class Standing:
    lesson: Lesson
    unsolved: list[Autograded]

    @property
    def tally(self) -> str:
        total = len(self.lesson.autograded)
        return f"{total - len(self.unsolved)} of {total}" + ("" if self.unsolved else " ✓")


class Overview:
    """Counts autograded exercises only: no program marks the written ones."""

    def __init__(self, progress_file: Path | None = None) -> None:
        solved = progress.read(progress_file or progress.find())
        self.standings = [
            Standing(lesson, [one for one in lesson.autograded if one.id not in solved[lesson.id]])
            for lesson in map(load, LESSON_IDS)
        ]

    @property
    def next_step(self) -> str:
        """The first gap in the furthest lesson begun, else in the lessons after it, else before."""
        begun = [len(one.unsolved) < len(one.lesson.autograded) for one in self.standings]
        furthest = max((i for i, has_begun in enumerate(begun) if has_begun), default=0)
        for standing in self.standings[furthest:] + self.standings[:furthest]:
            if standing.unsolved:
                return f"Next: “{standing.unsolved[0].title}” in {standing.lesson.id}."
        return "You have solved every autograded exercise."

    def _repr_markdown_(self) -> str:
        rows = [
            f"| {int(one.lesson.id[:2])} | [{one.lesson.title}](../{one.lesson.id}/{one.lesson.id}"
            f".ipynb) | {one.lesson.minutes} | {one.tally} |"
            for one in self.standings
        ]
        head = ["| | Lesson | Minutes | Solved |", "|--:|:--|--:|:--|"]
        return "\n".join([*head, *rows, "", self.next_step])

    def __repr__(self) -> str:
        return self.next_step
