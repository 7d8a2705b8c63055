"""The look that all figures share, and how a figure reaches the notebook with its alt text."""

import base64
import html
import io
from dataclasses import dataclass
from typing import Any

from cycler import cycler
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
GREY, PALE = "#555555", "#DDDDDD"
_DOTS_PER_INCH, _SCREEN_PIXELS_PER_INCH = 120, 90


def canvas(
    columns: int = 1, rows: int = 1, size: tuple[float, float] = (7.5, 3.6), **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes. Successive lines differ in dash as well as in colour."""
    figure = Figure(figsize=size, dpi=_DOTS_PER_INCH, layout="constrained", facecolor="white")
    FigureCanvasAgg(figure)
    axes = figure.subplots(rows, columns, **options)
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_prop_cycle(
            cycler(color=[BLUE, ORANGE, GREEN, PURPLE], linestyle=["-", "--", "-.", ":"])
        )
    return figure, axes


@dataclass(frozen=True, repr=False)
class Picture:
    """A finished figure. `alt` says what it shows to someone who cannot see it."""

    figure: Figure
    alt: str

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        self.figure.canvas.draw()
        return bundle(self.figure, self.alt)

    def __repr__(self) -> str:
        return self.alt


def bundle(figure: Figure, alt: str, quick: bool = False) -> tuple[dict[str, str], dict[str, Any]]:
    """The canvas as it stands, as display data and its metadata.

    `quick` keeps 256 colours, which makes the picture a third as large to send and to decode.
    """
    assert isinstance(figure.canvas, FigureCanvasAgg)
    pixels = figure.canvas.buffer_rgba()
    image = Image.frombuffer("RGBA", figure.canvas.get_width_height(), pixels).convert("RGB")
    if quick:
        image = image.quantize(method=Image.Quantize.FASTOCTREE)
    file = io.BytesIO()
    image.save(file, "png", compress_level=1)
    png = base64.b64encode(file.getvalue()).decode()
    width, height = (round(side * _SCREEN_PIXELS_PER_INCH) for side in figure.get_size_inches())
    # JupyterLab gives a plain image no alt text, so it gets HTML. Other viewers take the PNG.
    tag = (
        f'<img alt="{html.escape(alt)}" width="{width}" height="{height}" '
        f'style="max-width: 100%; height: auto" src="data:image/png;base64,{png}">'
    )
    data = {"text/html": tag, "image/png": png, "text/plain": alt}
    return data, {"image/png": {"width": width, "height": height, "alt": alt}}
