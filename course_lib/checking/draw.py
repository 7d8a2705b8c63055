"""Numbers drawn from a key: the same on every machine and in every Python version."""

import random
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

import numpy as np

from course_lib.numbers import Floats

T = TypeVar("T")


def normalise_key(key: object) -> str:
    """Spaces and letter case make no difference, and 12345 is "12345"."""
    text = "" if key is None or key is ... else str(key)
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


class Draw:
    """Built on `random.Random.random` alone, the one method whose output Python keeps fixed."""

    def __init__(self, *seed: str) -> None:
        self._random = random.Random("/".join(seed)).random

    def integer(self, low: int, high: int) -> int:
        """From low to high, both included."""
        return low + int(self._random() * (high - low + 1))

    def integers(self, low: int, high: int, count: int) -> list[int]:
        return [self.integer(low, high) for _ in range(count)]

    def choice(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def fraction(self, low: float, high: float, denominator: int = 10) -> Fraction:
        """A multiple of 1/denominator from low to high."""
        ends = round(low * denominator), round(high * denominator)
        return Fraction(self.integer(*ends), denominator)

    def decimal(self, low: float, high: float, places: int = 1) -> float:
        return float(self.fraction(low, high, 10**places))

    def array(self, low: float, high: float, *shape: int, places: int = 1) -> Floats:
        ends, size = (round(low * 10**places), round(high * 10**places)), int(np.prod(shape))
        return np.reshape(self.integers(*ends, size), shape) / 10**places
