"""A page in HTML or Markdown as plain text."""

import re

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

_UNREAD = ["script", "style", "template", "noscript", "svg", "nav", "footer"]
_BLOCKS = "p,div,li,td,th,dt,dd,br,pre,h1,h2,h3,h4,h5,h6,section,article,blockquote,figcaption"
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(.*?)\n\1[ \t]*\n", re.DOTALL)
_FRONT_TITLE = re.compile(r"^title[ \t]*[:=](.*)$", re.MULTILINE | re.IGNORECASE)


def html_page(markup: str, title: str = "") -> tuple[str, str]:
    """A page's title, unless it is given, and its text with a line for each block."""
    tree = LexborHTMLParser(markup)
    tree.strip_tags(_UNREAD)
    for heading in (tree.css_first("title"), tree.css_first("h1,h2")):
        title = title or (" ".join(heading.text().split()) if heading else "")
    body = tree.css_first("main") or tree.body
    if body is None:
        return title, ""
    for block in body.css(_BLOCKS):
        block.insert_before("\u2029")
        block.insert_after("\u2029")
    blocks = [line for block in body.text().split("\u2029") if (line := " ".join(block.split()))]
    return title, "\n".join(blocks[1:] if blocks[:1] == [title] else blocks)


def markdown_page(markdown: str) -> tuple[str, str]:
    markdown = markdown.replace("\r\n", "\n")
    front = _FRONT_MATTER.match(markdown)
    stated = front and _FRONT_TITLE.search(front[2])
    markup = MarkdownIt().enable("table").render(markdown[front.end() if front else 0 :])
    return html_page(markup, stated[1].strip().strip("\"'") if stated else "")
