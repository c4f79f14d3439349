"""Reads configuration XML: as edits, or as a filter that selects part of a tree.

Filters follow Juniper's reference page "<get-configuration>". Unverified: that an element which the model lacks is
a syntax error in a filter too, and that deleting what is absent is only a warning in <edit-config>.
"""

from .edits import Edit, Statement
from .errors import JunosError, syntax_error
from .render import path_words
from .spec import BOX, FLAG, MANY, TABLE, loose
from .statements import checked
from .tree import Node


def local(name):
    return name.rpartition("}")[2]


def strip_namespaces(root):
    for element in root.iter("*"):
        element.tag = local(element.tag)
        for name in [name for name in element.attrib if "}" in name]:
            element.set(local(name), element.attrib.pop(name))
    return root


def _spec_of(parent, element):
    if element.tag in parent.by_xml:
        return parent.by_xml[element.tag]
    if not parent.open:
        raise syntax_error(element.tag)
    if element.find("name") is not None:
        return loose(TABLE, element.tag)
    return loose(MANY if (element.text or "").strip() else BOX, element.tag)


def _inside(spec, element):
    return [child for child in element if child.tag != "comment" and not (spec.kind == TABLE and child.tag == "name")]


def from_xml(root, configuration, *, replace=False, merge=True):
    """With `merge` off, as under a default operation of `none`, only elements that name an operation count."""
    statements = []

    def emit(verb, path, anchor=None):
        statements.append(Statement(" ".join([verb, *path_words(path)]), (Edit(verb, path, anchor),)))

    def visit(parent, above, element, merging):
        spec = _spec_of(parent, element)
        operation = element.get("operation") or element.get("delete") or (replace and element.get("replace"))
        deleting = operation in ("delete", "remove")
        word = ((element.findtext("name") if spec.kind == TABLE else element.text) or "").strip()
        toggles = [verb for name, verb in (("inactive", "deactivate"), ("active", "activate")) if element.get(name)]
        valueless = spec.kind in (BOX, FLAG) or (not word and (deleting or toggles))
        if (spec.kind in (BOX, FLAG) and word) or (not spec.nests and len(element)):
            raise syntax_error(word or element[0].tag)
        path = (*above, (spec, None if valueless else checked(spec, word, above)))
        if deleting:
            emit("delete" if operation == "delete" else "clear", path)
            return
        if operation == "replace":
            emit("clear", path)
        children = _inside(spec, element)
        walk(spec, path, children, merging or bool(operation))
        if not children and (merging or operation) and (word or spec.kind in (BOX, FLAG)):
            emit("set", path)
        for verb in toggles:
            emit(verb, path)
        if element.get("insert") in ("before", "after"):
            emit(element.get("insert"), path, element.get("name"))

    def walk(spec, path, elements, merging):
        for element in elements:
            try:
                visit(spec, path, element, merging)
            except JunosError as error:
                statements.append(Statement(f"<{element.tag}>", error=error))

    walk(root, (), configuration, merge)
    return statements


def select(node, wanted):
    """The part of the tree that the filter element names."""
    _check_filter(node.spec, wanted)
    return _select(node, [wanted]) or Node(node.spec)


def _check_filter(spec, element):
    for child in () if spec.open else _inside(spec, element):
        _check_filter(_spec_of(spec, child), child)


def _select(node, filters):
    asked = [_inside(node.spec, element) for element in filters]
    if not all(asked):
        return node
    part = Node(node.spec, node.value, node.group, node.range)
    part.inactive = node.inactive
    for child in node.children.values():
        matching = [
            element
            for elements in asked
            for element in elements
            if element.tag == child.spec.xml and (element.findtext("name") or "").strip() in ("", child.value)
        ]
        if matching and (kept := _select(child, matching)):
            part.add(kept)
    return part if part.children else None
