"""Time rivals in turns, so that a noisy machine slows them alike."""

import statistics
import time
from collections.abc import Callable


def median_seconds(*rivals: Callable[[], object], rounds: int = 9) -> list[float]:
    times: list[list[float]] = [[] for _ in rivals]
    for _ in range(rounds):
        for rival, own in zip(rivals, times, strict=True):
            start = time.perf_counter()
            rival()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f} ms"


def print_comparison(what: str, baseline: float, ours: float) -> None:
    print(f"| {what} | {ms(baseline)} | {ms(ours)} | {baseline / ours:.1f}x |", flush=True)
