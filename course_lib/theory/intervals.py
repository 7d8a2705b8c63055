"""What some closed intervals leave uncovered."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

Interval = tuple[Fraction, Fraction]


def gaps(intervals: Iterable[Interval], span: Interval) -> Iterator[Interval]:
    """The stretches of `span` that no interval enters. One with low > high is empty."""
    reach, end = span
    for low, high in sorted(intervals):
        if low <= high and low < end:
            if reach < low:
                yield reach, low
            reach = max(reach, high)
    if reach < end:
        yield reach, end
