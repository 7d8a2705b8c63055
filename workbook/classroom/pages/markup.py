"""Turn text into HTML that needs no network and runs nothing, whoever wrote the text."""

import html
from functools import cache, lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from workbook.classroom.class_list import points

MAX_SHOWN = 20_000  # characters of one answer
MAX_FORMULA = 2_000

# LaTeX can also set links and styles (\href, \style); only what lays a formula out is kept.
LAYOUT = {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"}
LAYOUT |= {"linethickness", "columnalign", "width"}


def render(template: str, **values: Any) -> bytes:
    # A notebook's JSON can hold half of a surrogate pair, which no encoding can write.
    return _templates().get_template(template).render(**values).encode("utf-8", "replace")


@lru_cache(maxsize=1024)
def markdown(text: str) -> Markup:
    """Markdown with its formulas as MathML. HTML, links and images stay as they were typed."""
    return Markup(_parser().render(_shortened(text)))


def inline_markdown(text: str) -> Markup:
    return Markup(_parser().renderInline(_shortened(text)))


@lru_cache(maxsize=1024)
def python(source: str) -> Markup:
    return Markup(highlight(_shortened(source), PythonLexer(), HtmlFormatter(nowrap=True)))


def _shortened(text: str) -> str:
    text = text.encode("utf-8", "replace").decode()
    if len(text) <= MAX_SHOWN:
        return text
    return f"{text[:MAX_SHOWN]}\n\n[{len(text) - MAX_SHOWN:,} more characters are not shown]"


def _formula(latex: str, options: dict[str, bool]) -> str:
    as_typed = f"<code>${escape(latex)}$</code>"
    if len(latex) > MAX_FORMULA:
        return as_typed
    try:
        display = "block" if options["display_mode"] else "inline"
        formula = convert_to_element(latex.replace("{aligned}", "{align*}"), display=display)
        # The converter's own serialiser would leave a "<" inside \text{} unescaped.
        for element in formula.iter():
            element.text = html.unescape(element.text or "")
            element.attrib = {key: value for key, value in element.items() if key in LAYOUT}
        return tostring(formula, encoding="unicode", short_empty_elements=False)
    except Exception:  # the converter's errors for faulty LaTeX share no other base class
        return as_typed


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
    return parser.use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        markdown=markdown, inline_markdown=inline_markdown, python=python, points=points
    )
    return templates
