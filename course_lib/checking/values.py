"""Exercises whose answer is a value: worked out by hand, chosen, or constructed."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from course_lib.checking.compare import difference, plain, same, word
from course_lib.checking.draw import Draw
from course_lib.checking.exercise import Autograded, judged, shown
from course_lib.checking.verdict import UNTOUCHED, Verdict, Wrong

Numbers = dict[str, Any]
_MOST_DRAWS = 1000


@dataclass(frozen=True, kw_only=True)
class Stated(Autograded):
    """The learner states values. `draw` gives each key its own numbers, by name."""

    draw: Callable[[Draw], Numbers] | None = None

    def numbers(self, key: str) -> Numbers:
        """The first draw for this key that tells every mistake from the truth and the others."""
        if self.draw is None:
            return {}
        source = Draw(self.id, key)
        for _ in range(_MOST_DRAWS):
            numbers = self.draw(source)
            if self._tells_apart(numbers):
                return numbers
        raise ValueError(f"no numbers drawn for {self.id} tell its mistakes apart")

    def _tells_apart(self, numbers: Numbers) -> bool:
        return True

    def mistaken_answer(self, name: str, key: str = "") -> Any:
        return _worked_out(self.mistake(name).answer, self.numbers(key))

    def verdict(self, answer: Any, key: str = "", hidden_seed: str = "") -> Verdict:
        parts = self._parts(answer)
        if all(map(_is_blank, parts)):
            return UNTOUCHED
        numbers = self.numbers(key)
        rows = {f"given {name}": value for name, value in numbers.items()}
        rows |= {f"your {name}": part for name, part in zip(self.names, parts, strict=True)}
        evidence = tuple((label, shown(value)) for label, value in rows.items())
        try:
            for name, part in zip(self.names, parts, strict=True):
                if part is ... or part is None:
                    raise Wrong(f"`{name}` is `{shown(part)}`, so it holds no answer yet.")
            return self._right(self._judge(parts, numbers))
        except Wrong as error:
            return self._wrong(error, evidence)

    def _parts(self, answer: Any) -> list[Any]:
        parts = list(answer) if len(self.names) > 1 else [answer]
        return [plain(part) if isinstance(part, Iterator) else part for part in parts]

    def _judge(self, parts: list[Any], numbers: Numbers) -> str | None:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Value(Stated):
    """One right answer: `truth`, or `truth(**numbers)`."""

    truth: Any
    tolerance: float = 0  # absolute; the prompt must state it

    def _expected(self, answer: Any, numbers: Numbers) -> list[Any]:
        return plain(self._parts(_worked_out(answer, numbers)))

    def _tells_apart(self, numbers: Numbers) -> bool:
        answers = [self.truth, *(mistake.answer for mistake in self.mistakes)]
        results = [self._expected(answer, numbers) for answer in answers]
        return not any(same(a, b, 3 * self.tolerance) for a, b in combinations(results, 2))

    def _judge(self, parts: list[Any], numbers: Numbers) -> None:
        parts, truth = plain(parts), self._expected(self.truth, numbers)
        reasons = [
            difference(part, wanted, f"`{name}`", self.tolerance)
            for name, part, wanted in zip(self.names, parts, truth, strict=True)
        ]
        if not any(reasons):
            return
        wrong = {m.name: self._expected(m.answer, numbers) for m in self.mistakes}
        for name, result in wrong.items():
            if same(parts, result, self.tolerance):
                raise Wrong(mistake=name)
        for name, result in wrong.items():
            if self._shares(parts, result, truth):
                raise Wrong("More than one part is off. This may explain one of them:", name)
        right = [
            f"`{name}` is right." for name, why in zip(self.names, reasons, strict=True) if not why
        ]
        raise Wrong(" ".join([*right, *(why[0].upper() + why[1:] for why in reasons if why)]))

    def _shares(self, answer: Any, mistaken: Any, truth: Any) -> bool:
        """Whether the answer follows the mistake wherever that departs from the truth."""
        trio = [answer, mistaken, truth]
        if all(isinstance(one, dict) and one.keys() == answer.keys() for one in trio):
            trio = [[one[key] for key in truth] for one in trio]
        if all(isinstance(one, list) and len(one) == len(trio[0]) for one in trio):
            return all(self._shares(*entries) for entries in zip(*trio, strict=True))
        return same(mistaken, truth, self.tolerance) or same(answer, mistaken, self.tolerance)


@dataclass(frozen=True, kw_only=True)
class Choice(Value):
    """Multiple choice: one of the letters in `options`."""

    options: str = "abcd"

    def _judge(self, parts: list[Any], numbers: Numbers) -> None:
        for name, part in zip(self.names, parts, strict=True):
            if not isinstance(part, str) or word(part) not in list(self.options):
                letters = ", ".join(f'`"{letter}"`' for letter in self.options)
                raise Wrong(f"`{name}` should be one letter in quotes: {letters}.")
        super()._judge(parts, numbers)


@dataclass(frozen=True, kw_only=True)
class Witness(Stated):
    """Any valid construction is right.

    `judge(*answers, **numbers)` raises `Wrong`, naming the mistake if it recognises one.
    It may return a remark on a right answer.
    """

    judge: Callable[..., str | None]

    def _judge(self, parts: list[Any], numbers: Numbers) -> str | None:
        return judged(self.judge, *parts, **numbers)


def _worked_out(answer: Any, numbers: Numbers) -> Any:
    return answer(**numbers) if inspect.isfunction(answer) else answer


def _is_blank(part: Any) -> bool:
    """Whether this is still `...`, or a form such as [..., ...] with nothing filled in."""
    if isinstance(part, dict):
        part = list(part.values())
    return part is ... or (
        isinstance(part, list | tuple) and bool(part) and all(map(_is_blank, part))
    )
