"""What the reference's pages share: tables, anchors and links."""

import posixpath
import re

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variables import NAMES

_FOLDER = "docs/reference"


def page(title, source, *blocks):
    """The tables' links start at the repository's root, so that a test can follow them in the source too."""
    text = "\n\n".join((f"<!-- `make generate` writes this page from {source}. -->", f"# {title}", *blocks))
    return re.sub(r"\]\((docs/[^)]+)\)", lambda link: f"]({posixpath.relpath(link[1], _FOLDER)})", text) + "\n"


def table(headings, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (headings, *rows)]
    first, *rest = (f"| {line} |" for line in lines)
    return "\n".join((first, "|" + "---|" * len(headings), *rest))


def anchor(name):
    return f'<a id="{name}"></a>'


def code(*words):
    return ", ".join(f"`{word}`" for word in words)


def linking_variables(text):
    """Make a link of each variable that the text has in backticks."""
    return re.sub(
        r"(?<!\[)`(\w+)`",
        lambda name: f"[{name[0]}]({_FOLDER}/variables.md#{name[1]})" if name[1] in NAMES else name[0],
        text,
    )
