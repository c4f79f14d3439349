"""The reference's page of a marker's `key=value` words."""

from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.marker_words import WORDS

from .markdown import code, linking_variables, page, table


def text():
    rows = ((code(f"{key}={word.form}"), linking_variables(word.meaning)) for key, word in sorted(WORDS.items()))
    return page(
        "A marker's words",
        "plugins/plugin_utils/model/marker_words.py",
        "These may stand in [a marker](docs/formats.md#markers). A *checksum* is the start of a SHA-256, in hex, "
        "and times count from 1970.",
        table(("Word", "Meaning"), rows),
    )
