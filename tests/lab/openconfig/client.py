"""A terse in-process client, for tests of the simulator and for tests that need a rival session."""

from lxml import etree

from tests.lab.netconf import BASE

from .profile import PROFILES
from .request import local, parse

CANDIDATE, RUNNING = PROFILES
_LISTS = ("interface", "subinterface", "network-instance", "vlan", "address")


def _join(parent):
    """Make one element of those that are the same node, since a request may give each only once."""
    first = {}
    for element in list(parent):
        key = element.findtext("*") if local(element) in _LISTS else element.text
        if (earlier := first.setdefault((element.tag, key, *element.values()), element)) is not element:
            earlier.extend(element)
            parent.remove(element)
    for element in parent:
        _join(element)
    return parent


class Client:
    """Each request gives the tags of its errors, so an empty list is success."""

    def __init__(self, switch):
        self.switch = switch
        self.session = switch.open_session()
        self.session.audited = False  # tests of the simulator make mistakes on purpose
        self.target = "candidate" if switch.device.candidate else "running"

    def reply(self, name, content="", namespace=BASE):
        return self.session.send(f'<{name} xmlns="{namespace}">{content}</{name}>')

    def rpc(self, name, content="", namespace=BASE):
        return [tag.text for tag in etree.fromstring(self.reply(name, content, namespace)).iter("{*}error-tag")]

    def edit(self, config, parameters=""):
        """`config` may be several of a profile's snippets."""
        joined = etree.tostring(_join(parse(f"<config>{config}</config>")), encoding="unicode")
        return self.rpc("edit-config", f"<target><{self.target}/></target>{parameters}{joined}")

    def lock(self, name=None):
        return self.rpc("lock", f"<target><{name or self.target}/></target>")

    def unlock(self, name=None):
        return self.rpc("unlock", f"<target><{name or self.target}/></target>")

    def texts(self, operation, wanted, path):
        """The texts at `path`, at any depth, in the reply to a `get` or a `get-config` with the filter `wanted`."""
        source = f"<source><{self.target}/></source>" if operation == "get-config" else ""
        subtree = f"<filter>{wanted}</filter>" if wanted else ""
        reply = etree.fromstring(self.reply(operation, source + subtree))
        return [found.text for found in reply.find("{*}data").iterfind(f".//{{*}}{path}")]
