"""Has libyang's `yanglint` check what the simulator holds against the published YANG models.

The tests make many configurations that differ in one leaf, so each is cut into parts, and each distinct part is checked
once. A part is one list entry with its ancestors' own leaves, and the name and type of each interface that it refers
to. No constraint on the nodes in `schema` reaches further than that.
"""

import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.lab.yanglint import refusals

from . import modules, own_yang, render
from .checks import references
from .forwarding import interfaces
from .schema import ROOT
from .spec import Kind, without_modules
from .tree import Node, remembered, tree_of

_INTERFACES = ROOT.children["interfaces"]
NETCONF_MODELS = Path("/usr/share/yuma/modules/ietf")  # the RFCs' own, from Debian's libyuma-base
_LIBRARY = Path("/usr/share/yang/modules/libyang/ietf-yang-library@2019-01-04.yang")  # RFC 8525's, with both forms
_OPERATIONS = (
    "ietf-netconf@2011-06-01.yang",
    "ietf-netconf-with-defaults@2011-06-01.yang",
    "ietf-netconf-monitoring@2010-10-04.yang",
)


@cache
def _holds_list(spec):
    return spec.config and (spec.kind is Kind.LIST or any(map(_holds_list, spec.children.values())))


@remembered
def _pieces(node, spec):
    """The XML of each part of this node, with the interfaces that it names."""
    if spec.kind is Kind.LIST:
        return [piece for entry in node.values() for piece in _pieces(entry, spec.entry)]
    own = Node((name, data) for name, data in node.items() if not _holds_list(spec.children[name]))
    body = "".join(render.xml(own[name], child) for name, child in spec.children.items() if name in own)
    named = frozenset(name for _, name in references(own, spec))
    inner = [piece for name, data in node.items() if name not in own for piece in _pieces(data, spec.children[name])]
    return [(render.enclosed(body + xml, spec), named | more) for xml, more in inner or [("", frozenset())]]


@remembered
def _stub(interface):
    config = {name: interface.text("config", name) for name in ("name", "type")}
    return render.xml(tree_of({"name": interface["name"], "config": config}), _INTERFACES.children["interface"].entry)


def unchecked(models):
    """openconfig-if-ip, unless the folder has it. It is for routed ports' addresses, which the product never writes."""
    return frozenset() if (models / f"{modules.IP.name}.yang").exists() else frozenset({modules.IP.name})


def parts(tree, without=frozenset()):
    """Documents that are all valid only if the configuration is, apart from the data of the modules `without`."""
    known = interfaces(tree)
    for top, data in without_modules(tree, ROOT, without).items():
        for xml, named in _pieces(data, ROOT.children[top]):
            stubs = "".join(_stub(known[name]) for name in sorted(named) if name in known) if named else ""
            if not stubs:
                yield xml
            elif top == "interfaces":
                yield xml.removesuffix("</interfaces>\n") + stubs + "</interfaces>\n"
            else:
                yield render.enclosed(stubs, _INTERFACES) + xml


def _schemas(models, data_type, folder):
    """The YANG files for documents of this type. Those that the lab makes up are written to the folder."""
    if data_type == "nc-rpc":
        for module, text in own_yang.saving_modules().items():
            (path := Path(folder, f"{module.name}.yang")).write_text(text)
            yield path
        yield from (NETCONF_MODELS / name for name in _OPERATIONS)
        return
    if data_type == "edit":
        yield NETCONF_MODELS / _OPERATIONS[0]  # for the attribute `operation`
    yield from _published(models)


def _published(models):
    names = (module.name for module in (*modules.CHECKED, *modules.OF_STATE, modules.IP))
    return [models.resolve() / f"{name}.yang" for name in names if name not in unchecked(models)]


def schema_tree(models):
    """The tree diagram (RFC 8340) of every model that a filter may name."""
    ietf = [NETCONF_MODELS / f"{module.name}@{module.revision}.yang" for module in (modules.MONITORING, modules.NACM)]
    command = ["yanglint", "-i", "-f", "tree", "-p", models.resolve(), *_published(models), *ietf, _LIBRARY]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=True).stdout


def complaints(models, documents, data_type="config"):
    """Each document that yanglint refuses, with its words. `models` is the folder of YANG files."""
    with TemporaryDirectory() as folder:
        command = ["yanglint", "-i", "-t", data_type, "-p", models.resolve(), *_schemas(models, data_type, folder)]
        yield from refusals(command, documents)
