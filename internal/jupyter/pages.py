"""Writes notebooks as pages that need no script from elsewhere: pages.py OUT NOTEBOOK..."""

from __future__ import annotations

import html
import re
import sys
from pathlib import Path

import nbformat
from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import GoLexer

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.55 system-ui, sans-serif; color: #1a1a1a; background: #fff }}
pre {{ padding: .6rem; overflow-x: auto; font-size: 13px; tab-size: 4; background: #f5f5f5 }}
table {{ border-collapse: collapse; font-size: 14px }}
th, td {{ padding: .25rem .6rem; border-bottom: 1px solid #ddd; text-align: right }}
math {{ font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math }}
math[display=block] {{ margin: 1rem 0; overflow-x: auto; overflow-y: hidden; padding: .2rem }}
[mathvariant^=bold] {{ font-weight: bold; text-transform: none }}
summary {{ cursor: pointer; color: #0072b2 }}
.tex2jax_ignore {{ overflow-x: auto }}
{colours}
</style>
<main>{body}</main>
</html>
"""


class Renderer(IPythonRenderer):
    """Typesets equations as MathML, and points links at pages instead of notebooks."""

    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def inline_math(self, body: str) -> str:
        return convert(body)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, re.sub(r"^([^:]*)\.ipynb$", r"\1.html", url), title)


def render_output(output: nbformat.NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return str(data["text/html"])
    return f"<pre>{html.escape(output.get('text') or data.get('text/plain', ''))}</pre>"


def render_cell(cell: nbformat.NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return str(MarkdownWithMath(renderer=Renderer(escape=False, exclude_anchor_links=True)).render(cell.source))
    if cell.source.startswith("%noautoget"):  # connects a live kernel, and means nothing on a page
        return ""
    code: str = highlight(cell.source, GoLexer(), HtmlFormatter())
    return code + "".join(render_output(output) for output in cell.get("outputs", []))


def main() -> None:
    colours = HtmlFormatter().get_style_defs(".highlight")
    for path in map(Path, sys.argv[2:]):
        cells = nbformat.read(path, as_version=4).cells
        heading = re.match(r"# (.*)", cells[0].source if cells else "")
        page = PAGE.format(title=html.escape(heading[1] if heading else path.stem), colours=colours, body="\n".join(map(render_cell, cells)))
        (Path(sys.argv[1]) / f"{path.stem}.html").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
