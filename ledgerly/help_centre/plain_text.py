"""A page's own content as blocks that read well in a plain-text reply: no marks, no columns, and links spelled out."""

import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from inscriptis import get_text
from lxml import etree, html
from lxml.html import HtmlElement

_FURNITURE = "breadcrumb|article-(meta|author|votes|subscribe|relatives)|page-metadata|feedback|cookie-banner"
_NOT_CONTENT = etree.XPath(
    "//script | //style | //template | //noscript | //nav | //footer | //svg | //comment() | //del | //s"
    f" | //*[@role='navigation' or @id='footer' or re:test(@class, '(^| )({_FURNITURE})s?( |$)')][not(.//h1)]"
    " | //*[self::header or self::aside][not(ancestor::article or ancestor::main or .//article or .//main)]"
    " | //form[not(.//h1 or .//h2)]",
    namespaces={"re": "http://exslt.org/regular-expressions"},
)
WIDEST = 50
"""The most rows or columns that a cell of a table can span."""
_LEVELS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "summary": 7, "dt": 7}
"""The question of an FAQ that folds open, and a defined term, head their answers."""
_WHOLE = ("p", "ol", "ul", "pre")
_ANCHOR = re.compile(r" ?(?:\{ ?#[^}]*\}|(?<!\w)#|¶)$")


class Block(NamedTuple):
    text: str
    level: int = 0
    """A heading's level, or 0 for anything else."""


def blocks_of(document: HtmlElement, address: Callable[[str], str | None]) -> Iterator[Block]:
    """`address` gives the full address of a link, or None if a customer could not open it."""
    for element in _NOT_CONTENT(document):
        if element.getparent() is not None:
            element.drop_tree()
    for link in document.xpath("//a[@href]"):
        if (target := address(link.get("href").strip())) and target not in link.text_content():
            link.tail = f" ({target}){link.tail or ''}"
    for element in document.xpath("//td//img[@alt] | //pre//br"):  # a tick in a table is an answer
        element.tail = element.get("alt", "\n") + (element.tail or "")
    for table in reversed(document.xpath("//table[not(.//h1 or .//h2)]")):
        _turn_into_a_list(table)
    articles = document.xpath("//article")
    content = articles if len(articles) == 1 else document.xpath("//main")
    headline = [] if not content or content[0].xpath(".//h1") else document.xpath("//h1")[-1:]
    for element in (*headline, (content or document.xpath("//body") or [document])[0]):
        yield from (block for block in _blocks(element) if block.text)


def _blocks(element: HtmlElement) -> Iterator[Block]:
    if element.tag in _LEVELS:
        yield Block(_ANCHOR.sub("", _one_line(element)), _LEVELS[element.tag])
    elif element.tag in ("ol", "ul") and not element.xpath(".//h2 | .//summary"):
        yield Block("\n".join(_items(element)))
    elif element.tag == "pre":
        yield Block(element.text_content().strip("\n"))
    elif not _has_blocks(element):
        labels_a_callout = element.get("class") in ("admonition-title", "markdown-alert-title")
        yield Block(_text(element) + ":" * labels_a_callout)
    else:
        loose = html.Element("p")
        loose.text = element.text
        for child in list(element):
            if child.tag in (*_WHOLE, *_LEVELS, "div", "dd") or _has_blocks(child):
                yield Block(_text(loose))
                loose = html.Element("p")
                loose.text, child.tail = child.tail, None
                yield from _blocks(child)
            else:
                loose.append(child)
        yield Block(_text(loose))


def _has_blocks(element: HtmlElement) -> bool:
    return next(element.iterdescendants(*_WHOLE, *_LEVELS, "div"), None) is not None


def _items(listed: HtmlElement) -> Iterator[str]:
    number = int(start) - 1 if (start := listed.get("start", "")).isdecimal() else 0
    for item in listed.iterchildren(etree.Element):
        number += item.tag == "li"
        mark = "   " if item.tag != "li" else f"{number}. " if listed.tag == "ol" else "- "
        if text := "\n".join(block.text for block in _blocks(item) if block.text):
            yield mark + text.replace("\n", "\n" + " " * len(mark))


def _text(element: HtmlElement) -> str:
    lines = get_text(html.tostring(element, encoding="unicode", with_tail=False)).splitlines()
    return "\n".join(line.strip().removeprefix("* " * (element.tag == "li")) for line in lines if line.strip())


def _one_line(element: HtmlElement) -> str:
    return " ".join(_text(element).split())


def _turn_into_a_list(table: HtmlElement) -> None:
    """Columns do not line up in mail, so each row becomes a line in which each cell has its column's name."""
    rows = _cells(table)
    names = rows.pop(0) if len(rows) > 1 and table.xpath("thead//tr | (.//tr)[1][not(td)]") else []
    caption = table.findtext("caption")
    table.clear(keep_tail=True)
    table.tag = "ul"
    for row in filter(any, [[caption or ""], *rows]):
        cells = zip([*names, *[""] * len(row)], row, strict=False)
        etree.SubElement(table, "li").text = "; ".join(f"{n}: {cell}" if n else cell for n, cell in cells if cell)


def _cells(table: HtmlElement) -> list[list[str]]:
    """The rows, with a merged cell's text in each place that it covers."""
    rows = list(table.iter("tr"))
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        for cell in row.xpath("th | td"):
            first = next(column for column in count() if column not in grid[number])
            spans = (cell.get(name, "").strip() for name in ("rowspan", "colspan"))
            down, across = (min(int(span), WIDEST) or 1 if span.isdecimal() else 1 for span in spans)
            for covered in grid[number : number + down]:
                covered |= dict.fromkeys(range(first, first + across), _one_line(cell))
    return [[cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in grid]
