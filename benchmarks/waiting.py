"""The waits that a learner notices. Run: python -m benchmarks.waiting"""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial

from nbclient import NotebookClient
from nbformat import NotebookNode, read

from benchmarks.timing import median_seconds, ms
from course_lib.exercises import LESSON_IDS
from tests.lessons.cells import role
from workbook.lessons_on_disk import solution_notebook


def cell_times(lesson_id: str) -> Iterator[tuple[float, NotebookNode]]:
    """Each code cell of the solved lesson, once, in a fresh kernel."""
    client = NotebookClient(read(solution_notebook(lesson_id), 4))
    with client.setup_kernel(stderr=subprocess.DEVNULL):
        for index, cell in enumerate(client.nb.cells):
            start = time.perf_counter()
            client.execute_cell(cell, index)
            yield time.perf_counter() - start, cell


def main() -> None:
    print("| Lesson | First cell | Median check | Slowest check | Slowest other cell | All |")
    print("|---|--:|--:|--:|--:|--:|")
    for lesson_id in LESSON_IDS:
        times = list(cell_times(lesson_id))
        checks = sorted((seconds, cell.id) for seconds, cell in times if role(cell) == "check")
        first = next(seconds for seconds, cell in times if role(cell) == "setup")
        other = max(seconds for seconds, cell in times if role(cell) in ("demo", "answer"))
        slowest = f"{ms(checks[-1][0])} (`{checks[-1][1].removesuffix('-check')}`)"
        columns = ms(first), ms(checks[len(checks) // 2][0]), slowest, ms(other)
        total = sum(seconds for seconds, _ in times)
        print(f"| {int(lesson_id[:2])} | {' | '.join(columns)} | {total:.1f} s |", flush=True)
    command = [sys.executable, "-m", "workbook", "--help"]
    (seconds,) = median_seconds(partial(subprocess.check_output, command))
    print(f"\n`workbook --help`: {ms(seconds)}")


if __name__ == "__main__":
    main()
