"""Writes notebooks as pages that need nothing from elsewhere: pages.py OUT START STYLE

START is the first notebook, whose table of contents orders all those beside it. STYLE is the pages'
style sheet. OUT/index.html is the playground, which gets the site's navigation and contents.
"""

from __future__ import annotations

import html
import re
import sys
import unicodedata
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import nbformat
from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import GoLexer

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
{navigation}
<main>
<details class="copy"><summary>This is a reading copy: its sliders work, but its cells do not run. <u>Get the live notebook.</u></summary>
{live}<p>Then open <code>{notebook}</code>, where you can run and change every cell, and have your answers checked.</p></details>
{body}
</main>
</html>
"""

CONTENTS = """<section class="contents">
<h2>The course, and the paper’s figures</h2>
<p><a href="{start}">Start here</a> to see a GRWNN train, or go straight to a page.</p>
<ul>{entries}</ul>
<h2>Get the live notebooks</h2>
{live}</section>
"""

LIVE = """<p>The live notebooks run in JupyterLab on your own computer, and need Go, a C compiler and Python 3.
In the project’s source folder, this command sets up the rest and opens them:</p>
<pre>go run ./cmd/grwnn lab</pre>
<p>If you have the command installed, <code>grwnn lab</code> does the same in any folder.</p>
"""

# A table of the text scrolls and says so, in the same frame as a table that a cell shows.
SCROLLING_TABLE = '<div class="grwnn-table prose"><div class="more" hidden>Scroll sideways for more →</div><div class="scrolls"><table>'

UNANSWERED = '<p class="unanswered">In the live notebook, a checker marks your answer here.</p>'

# A line of an equation may begin with one of these, outside brackets.
BREAK_BEFORE = set("=<>≤≥≈+⟺⟹⟼←")


def embolden(math: Element) -> None:
    """Writes bold letters and digits as Unicode's own, since browsers ignore mathvariant="bold"."""
    for token in math.iter():
        if token.get("mathvariant") == "bold" and token.text and token.text.isascii() and token.text.isalnum():
            names = (unicodedata.name(c).replace("LATIN ", "").replace("LETTER ", "") for c in token.text)
            token.text = "".join(unicodedata.lookup(f"MATHEMATICAL BOLD {name}") for name in names)
            del token.attrib["mathvariant"]


def mend_spacing(math: Element) -> None:
    """Sets what browsers would space otherwise than TeX does."""
    for part in math.iter():
        if part.text == "~":  # a relation, which the converter takes for a letter
            part.tag, part.text = "mo", "∼"
        if part.tag == "msup" and part[1].text == "′":  # the font's prime is raised already
            part.tag = "mrow"
    for row in math.iter("mrow"):
        parts = [part for part in row if part.tag != "mspace"]
        for before, part in pairwise(parts):
            if part.text == "−" and (before.text in BREAK_BEFORE or before.text in ("(", ",")):  # a sign, not a difference
                part.set("form", "prefix")
            if before.text in ("log", "exp", "tanh") and part.tag == "mi":
                part.set("style", "margin-left:.17em")


def parse_math(latex: str, display: str) -> Element:
    math = ElementTree.fromstring(convert(latex, xmlns="", display=display))
    embolden(math)
    mend_spacing(math)
    return math


def parts_of(row: Element) -> list[Element]:
    """Returns the parts of a row. A switch of style holds all that follows it, so its parts count singly."""
    parts = []
    for part in row:
        if part.tag != "mstyle":
            parts.append(part)
            continue
        for inner in parts_of(part):
            inner.attrib = part.attrib | inner.attrib
            parts.append(inner)
    return parts


def split_equation(row: Element) -> list[list[list[Element]]]:
    """Returns the clauses, which wide spaces part, each as pieces that begin at a relation or a plus."""
    clauses: list[list[list[Element]]] = [[[]]]
    depth = 0
    for part in parts_of(row):
        sign = part.text or ""
        if depth == 0 and sign in BREAK_BEFORE:
            part.set("form", "infix")  # it keeps its spacing at the head of a piece
            clauses[-1].append([])
        base = part[0].text if part.tag in ("msup", "msub", "msubsup") else sign  # a closing bracket may carry a power
        depth += (base in ("(", "[", "{")) - (base in (")", "]", "}"))
        if depth == 0 and part.tag == "mspace" and part.get("width") in ("1em", "2em"):
            clauses.append([[]])
        else:
            clauses[-1][-1].append(part)
    return clauses


def write_math(element: Element) -> str:
    return ElementTree.tostring(element, encoding="unicode", short_empty_elements=False)


class Renderer(IPythonRenderer):
    """Typesets equations as MathML, and points links at pages instead of notebooks."""

    def block_math(self, body: str) -> str:
        """Browsers never break MathML over lines, so each piece of the equation is an element of its own."""
        text = ""
        for clause in split_equation(parse_math(body, "block")[0]):
            pieces = ("".join(map(write_math, piece)) for piece in clause if piece)
            text += "<span>" + "".join(f'<math display="block">{piece}</math>' for piece in pieces) + "</span>"
        return f'<span class="equation">{text}</span>'

    def inline_math(self, body: str) -> str:
        return write_math(parse_math(body, "inline"))

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, re.sub(r"^([^:]*)\.ipynb$", r"\1.html", url), title)


def render_markdown(text: str) -> str:
    page = str(MarkdownWithMath(renderer=Renderer(escape=False, exclude_anchor_links=True)).render(text))
    # A browser would begin a line with the full stop after a formula.
    return re.sub(r'<math[^>]*"inline">(?:(?!</math>).)*</math>[.,:;?)]+', r'<span class="unbroken">\g<0></span>', page)


def render_phrase(text: str) -> str:
    return render_markdown(text).strip().removeprefix("<p>").removesuffix("</p>")


def render_output(output: nbformat.NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" not in data:
        return f"<pre>{html.escape(output.get('text') or data.get('text/plain', ''))}</pre>"
    if "Not answered yet" in data["text/html"]:
        return UNANSWERED
    return str(data["text/html"]).replace('href="/static/playground.html#', 'href="index.html#')


def render_cell(cell: nbformat.NotebookNode) -> str:
    if cell.cell_type == "markdown":
        return render_markdown(cell.source).replace("<table>", SCROLLING_TABLE).replace("</table>", "</table></div></div>")
    outputs = "".join(render_output(output) for output in cell.get("outputs", []))
    code: str = highlight(cell.source, GoLexer(), HtmlFormatter())
    return code + outputs


def read_cells(path: Path) -> list[nbformat.NotebookNode]:
    return list(nbformat.read(path, as_version=4).cells)


def read_contents(start: Path) -> dict[str, tuple[str, str]]:
    """Returns the title and the summary of each page by its name, from the rows of the first notebook's table."""
    text = "\n".join(cell.source for cell in read_cells(start))
    rows = re.findall(r"^\| \[(.+?)\]\((.+?)\.ipynb\) \| (.*) \|$", text, re.MULTILINE)
    return {name: (html.escape(title), render_phrase(summary)) for title, name, summary in rows}


def navigation(pages: dict[str, str], current: str) -> str:
    """Returns the bar at the top of a page, given the titles of all pages in their order."""

    def link(name: str, words: str, attributes: str = "") -> str:
        mark = ' aria-current="page"' if name == current else ""
        return f'<a href="{html.escape(name)}.html"{attributes}{mark}>{words}</a>'

    names = list(pages)
    at = names.index(current) if current in names else 0
    back = link(names[at - 1], "← Back", ' rel="prev"') if at > 0 else ""
    onward = link(names[at + 1], "Next →", ' rel="next"') if at + 1 < len(names) else ""
    entries = "".join(f"<li>{link(name, title)}</li>" for name, title in pages.items())
    home = '<a class="home" href="index.html">GRWNN</a>'
    return f'<nav class="site">{home}<details><summary>Contents</summary><ul>{entries}</ul></details>{back}{onward}</nav>'


def code_colours() -> str:
    text = ""
    for media, style in ("print, (prefers-color-scheme: light)", "default"), ("screen and (prefers-color-scheme: dark)", "github-dark"):
        rules = "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight"))
        text += f"@media {media} {{ {rules} }}\n"
    return text


def main() -> None:
    out, start, style = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3] + code_colours()
    contents = read_contents(start)
    pages = {"index": "The playground", start.stem: "Start here"} | {name: title for name, (title, _) in contents.items()}

    for path in sorted(start.parent.glob("*.ipynb")):
        cells = read_cells(path)
        heading = re.match(r"# (.*)", cells[0].source if cells else "")
        page = PAGE.format(
            title=html.escape(heading[1] if heading else path.stem),
            style=style,
            navigation=navigation(pages, path.stem),
            live=LIVE,
            notebook=html.escape(path.name),
            body="\n".join(map(render_cell, cells)),
        )
        (out / f"{path.stem}.html").write_text(page, encoding="utf-8")

    entries = "".join(f'<li><a href="{name}.html">{title}</a> {summary}</li>' for name, (title, summary) in contents.items())
    index = (out / "index.html").read_text(encoding="utf-8")
    index = index.replace("<!-- navigation -->", navigation(pages, "index"))
    index = index.replace("<!-- contents -->", CONTENTS.format(start=f"{start.stem}.html", entries=entries, live=LIVE))
    (out / "index.html").write_text(index, encoding="utf-8")


if __name__ == "__main__":
    main()
