"""How data must be written in a request, whatever it says: RFC 7950 sections 7.5.7, 7.6.6, 7.7.8 and 7.8.5."""

from .errors import RpcError
from .request import has_text, local
from .schema import ROOT
from .spec import Kind


def _refusal(element, words):
    return RpcError("bad-element", f"<{local(element)}> {words}", bad_element=local(element))


def _identity(element, spec):
    """What tells an element from its siblings."""
    if spec.kind is Kind.LIST:
        return spec.name, *(element.findtext(f"{{*}}{key}") for key in spec.entry.keys)
    return (spec.name, element.text) if spec.kind is Kind.LEAF_LIST else spec.name


def check(parent, spec=ROOT):
    """Raises RpcError for stray text, a node that is given twice, or a key that does not come first.

    The schema must know every element.
    """
    if has_text(parent):
        raise _refusal(parent, "holds no text")
    if tuple(local(element) for element in parent[: len(spec.keys)]) != spec.keys:
        raise _refusal(parent, "must begin with its key")
    seen = set()
    for element in parent:
        child = spec.children[local(element)]
        if (identity := _identity(element, child)) in seen:
            raise _refusal(element, "is given twice")
        seen.add(identity)
        if not child.is_leafy:
            check(element, child.entry or child)
