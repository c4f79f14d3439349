"""The links and anchors of Markdown files, as GitHub reads them."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt


@cache
def _tokens(path):
    return MarkdownIt().enable("table").parse(path.read_text())


def links_of(path):
    """Those of its text and its images. What stands in a code block is no link."""
    inline = (child for token in _tokens(path) for child in token.children or ())
    return [each.attrs.get("href", each.attrs.get("src")) for each in inline if each.type in ("link_open", "image")]


@cache
def anchors_of(path):
    tokens, seen, anchors = _tokens(path), Counter(), set()
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            words = (each.content for each in tokens[index + 1].children if each.type in ("text", "code_inline"))
            slug = re.sub(r"[^\w -]", "", "".join(words).lower()).replace(" ", "-")
            anchors.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
        for html in (each for each in (token, *(token.children or ())) if each.type.startswith("html_")):
            anchors.update(re.findall(r'<a (?:id|name)="([^"]+)"', html.content))
    return anchors


def is_broken(link, page):
    """Whether a relative link in this page leads to no file, or to no anchor of it."""
    parts = urlsplit(link)
    if parts.scheme or parts.netloc:
        return False
    target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
    if not target.exists():
        return True
    return bool(parts.fragment) and not (target.suffix == ".md" and unquote(parts.fragment) in anchors_of(target))
