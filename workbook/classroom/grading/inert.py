"""Make what a student wrote or printed safe to show. Formgrader itself cleans nothing."""

import re
from functools import lru_cache
from typing import Any

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode, from_dict

from course_lib.checking.cards import fenced
from workbook.classroom.grading.reading import text_of
from workbook.classroom.grading.sandbox.shell import PICTURES, TEXTS

_TAGS = (
    "a|b|blockquote|br|center|code|dd|del|details|div|dl|dt|em|font|h[1-6]|hr|i|img|li|ol|p|pre|s"
    "|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul"
)
_STYLE = (
    r"(?:background-color|border-left|color|cursor|height|padding|text-align)"
    r":(?:[\w #.,%]|(?<=rgb)\(|(?<=rgba)\(|\))*"
)
_ATTRIBUTES = "|".join(
    [
        r'(?:alt|title|color|start|width|height|align)="[^"<>]*"',
        r'href="(?:https?://|#)[^"<>]*"',
        r'src="(?:data:image/(?:png|jpeg|gif);base64,[\w+/=\s]*|\w[\w%-]*(?:[./][\w%-]+)*)"',
        rf'style="{_STYLE}(?:; ?{_STYLE})*;?"',
        r'class="(?:anchor-link|highlight|language-\w+|\w{1,3})"',
        r'(?<=<h[1-6] )id="[^"<>]*"',
    ]
)
_HARMLESS_TAG = re.compile(rf"<(/?)({_TAGS})(?: (?:{_ATTRIBUTES}))* ?/?>")
_BASE64 = re.compile(r"[\w+/=\s]*", re.ASCII)
_LONGEST_PROSE = 50_000


def inert_markdown(source: str, attachments: dict[str, Any] | None = None) -> str:
    """The text itself if it renders to harmless HTML, and otherwise the text shown verbatim."""
    # A class repeats the same verdict cards, but pasted pictures would fill the cache.
    check = _is_harmless if len(source) < 10_000 else _is_harmless.__wrapped__
    if check(source, tuple(attachments or ())):
        return source
    return fenced(source, "text")


@lru_cache(maxsize=256)
def _is_harmless(source: str, attached: tuple[str, ...]) -> bool:
    if len(re.sub(r";base64,[\w+/=]+", "", source)) > _LONGEST_PROSE:
        return False
    pictures = {name: {"image/png": ""} for name in attached}
    renderer = IPythonRenderer(escape=False, attachments=pictures)
    try:
        html = MarkdownWithMath(renderer=renderer).render(source)
    except Exception:
        # Whatever fails to render here would take Formgrader's whole page with it.
        return False
    return "<" not in _HARMLESS_TAG.sub("", html) and _is_balanced(html)


def _is_balanced(html: str) -> bool:
    """A tag left open, or closed once too often, would pull the page apart."""
    opened: list[str] = []
    for closes, tag in _HARMLESS_TAG.findall(html):
        if tag in ("br", "hr", "img"):
            continue
        if not closes:
            opened.append(tag)
        elif not opened or opened.pop() != tag:
            return False
    return not opened


def inert_attachments(attachments: dict[str, Any]) -> dict[str, dict[str, str]]:
    kept = {text_of(name): _pictures(bundle) for name, bundle in attachments.items()}
    return {name: bundle for name, bundle in kept.items() if bundle}


def _pictures(bundle: Any) -> dict[str, str]:
    found = {k: text_of(bundle[k]) for k in PICTURES if isinstance(bundle, dict) and k in bundle}
    return {kind: data for kind, data in found.items() if _BASE64.fullmatch(data)}


def inert_output(output: dict[str, Any]) -> NotebookNode:
    """Built anew, since the session that reported it ran the student's code."""
    if output["output_type"] == "stream":
        name = "stderr" if output["name"] == "stderr" else "stdout"
        return from_dict({"output_type": "stream", "name": name, "text": text_of(output["text"])})
    if output["output_type"] == "error":
        lines = [text_of(line).rstrip() for line in output["traceback"]]
        name, _, value = lines[-1].partition(": ")
        return from_dict(
            {"output_type": "error", "ename": name, "evalue": value, "traceback": lines}
        )
    data = {kind: text_of(output["data"][kind]) for kind in TEXTS if kind in output["data"]}
    if "text/latex" in data:
        data.setdefault("text/markdown", data.pop("text/latex"))
    if "text/markdown" in data:
        data["text/markdown"] = inert_markdown(data["text/markdown"])
    data |= _pictures(output["data"])
    return from_dict({"output_type": "display_data", "data": data, "metadata": {}})
