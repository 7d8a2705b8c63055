"""Pair the hand-ins of a class with the rows of an LMS gradebook."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from workbook.classroom.collecting.owners import Source
from workbook.classroom.lms.gradebooks import LmsGradebook, Person


class Author(Protocol):
    """Whoever handed something in."""

    @property
    def student(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def source(self) -> Source: ...


@dataclass
class Matching:
    student_on_line: dict[int, str] = field(default_factory=dict)
    unmatched: dict[str, str] = field(default_factory=dict)  # student -> why


def words(text: str) -> set[str]:
    """The words of a name or title, without case and accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return set(re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c))))


def match(authors: Iterable[Author], gradebook: LmsGradebook) -> Matching:
    numbered, known_as, teams = defaultdict(list), defaultdict(list), defaultdict(list)
    for person in gradebook.people:
        numbered[person.student].append(person)
        teams[frozenset(words(person.team))].append(person)
        for label in {text.casefold() for text in (person.student, *person.other_ids)}:
            known_as[label].append(person)

    matching, claims = Matching(), defaultdict(list)
    for author in authors:
        people, why = numbered[author.student], "no row has this id"
        if author.source is Source.PLAIN:
            people = known_as[author.student.casefold()]
            if len({person.student for person in people}) > 1:
                people, why = [], "several rows have this id"
        elif author.source is not gradebook.source:
            people, why = [], f"it was collected from {author.source}"
        elif author.source is Source.MOODLE:
            # A team's download carries a group id, which may equal a stranger's participant number.
            if words(author.name) and (team := teams[frozenset(words(author.name))]):
                people = team
            elif people and not _could_be(author.name, people[0]):
                people, why = [], f"the row with this number is {people[0].name}'s"
        if not people:
            matching.unmatched[author.student] = why
        for person in people:
            claims[person.row.line].append(author.student)

    for line, students in claims.items():
        if len(students) == 1:
            matching.student_on_line[line] = students[0]
        else:
            why = f"the hand-ins {' and '.join(students)} all fit line {line}"
            matching.unmatched |= dict.fromkeys(students, why)
    return matching


def _could_be(name: str, person: Person) -> bool:
    """Whether two spellings share a word, though a spreadsheet or a zip may have spoilt accents."""
    if not person.name or words(name) & words(f"{person.name} {person.row[0]}"):
        return True
    ours, theirs = (words(text.encode("ascii", "ignore").decode()) for text in (name, person.name))
    return bool(ours & theirs) or (not theirs and bool(re.search("[?\ufffd]", person.name)))
