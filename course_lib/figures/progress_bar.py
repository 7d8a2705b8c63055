"""A progress bar for a slow cell. It writes to no stream, and always ends up the same."""

import time
from collections.abc import Callable

_SECONDS_BETWEEN_FRAMES = 0.1


def progress_bar(label: str) -> Callable[[float], None]:
    """Show an empty bar. Call the result with the share that is done, and last of all with 1."""
    from IPython.display import DisplayHandle

    def frame(share: float) -> dict[str, str]:
        bar = f'<progress value="{share:.3f}" style="width: 20em; max-width: 60%"></progress>'
        # nbval sees the first frame and the stored notebook has the last: their text must agree.
        return {"text/html": f"<label>{label} {bar}</label>", "text/plain": label}

    handle, drawn_at = DisplayHandle(), time.monotonic()
    handle.display(frame(0), raw=True)

    def show(share: float) -> None:
        nonlocal drawn_at
        if share == 1 or time.monotonic() - drawn_at >= _SECONDS_BETWEEN_FRAMES:
            handle.update(frame(share), raw=True)
            drawn_at = time.monotonic()

    return show
