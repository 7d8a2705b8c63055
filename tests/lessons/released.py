"""What hand-ins, gradebooks and progress files rely on.

After adding an exercise, record it with: python -m tests.lessons.released
"""

import hashlib
import json
from pathlib import Path

from course_lib.checking.compare import plain
from course_lib.exercises import LESSON_IDS, load

PATH = Path(__file__).with_suffix(".json")
KEYS = ["", *map(str, range(48200, 48230))]


def describe(exercise):
    """An answer's variables, and a digest of the numbers that some keys draw for it."""
    parts = [getattr(exercise, "answer", "(written)")]
    if getattr(exercise, "draw", None):
        drawn = [plain(exercise.numbers(key)) for key in KEYS]
        parts.append(hashlib.sha256(repr(drawn).encode()).hexdigest()[:10])
    return " @ ".join(parts)


def recorded():
    return json.loads(PATH.read_bytes())


if __name__ == "__main__":
    # What is recorded already stays as it is.
    lessons = {
        lesson_id: {one.id: describe(one) for one in load(lesson_id).exercises.values()}
        | recorded().get(lesson_id, {})
        for lesson_id in LESSON_IDS
    }
    PATH.write_text(json.dumps(lessons, indent=1) + "\n")
