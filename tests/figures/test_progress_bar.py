"""The bar's frames, as a front end receives them."""

from itertools import count
from types import SimpleNamespace

from IPython.display import DisplayHandle

from course_lib.figures import progress_bar


def test_the_bar_skips_frames_but_never_the_last_and_keeps_its_text(monkeypatch):
    frames, ticks = [], count()
    for method in "display", "update":
        monkeypatch.setattr(DisplayHandle, method, lambda _, frame, raw: frames.append(frame))
    clock = SimpleNamespace(monotonic=lambda: next(ticks) / 1000)
    monkeypatch.setattr(progress_bar, "time", clock)

    show = progress_bar.progress_bar("Working")
    for step in range(1, 1001):
        show(step / 1000)

    assert 5 < len(frames) < 20
    assert 'value="0.000"' in frames[0]["text/html"]
    assert 'value="1.000"' in frames[-1]["text/html"]
    assert {frame["text/plain"] for frame in frames} == {"Working"}
