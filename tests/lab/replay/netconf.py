"""A captured NETCONF server. Requests are compared without their namespaces, which the client's library respells."""

import re
from xml.etree.ElementTree import ParseError, fromstring, tostring
from xml.sax.saxutils import escape, quoteattr

from tests.lab.netconf import BASE, serve
from tests.lab.replay.session import LACKING, Session

# Only the older framing is offered, so the client cannot choose the other.
_BASE_1_0, _BASE_1_1 = "urn:ietf:params:netconf:base:1.0", "urn:ietf:params:netconf:base:1.1"
_ENVELOPE = re.compile(r"\s*<((?:[\w-]+:)?rpc-reply)\b([^>]*?)(?:/>|>(.*)</\1\s*>)\s*", re.DOTALL)


def _local(name):
    return name.rpartition("}")[2]


def _canonical(element):
    attributes = sorted((_local(name), value) for name, value in element.attrib.items())
    return _local(element.tag), tuple(attributes), (element.text or "").strip(), tuple(map(_canonical, element))


def _reply(text, message_id):
    """The captured answer may come with its envelope or without, as the vendor's plugin gave it."""
    tag, attributes, content = found.groups("") if (found := _ENVELOPE.fullmatch(text)) else ("rpc-reply", "", text)
    namespace = "" if "xmlns=" in attributes or ":" in tag else f' xmlns="{BASE}"'
    return f"<{tag}{attributes}{namespace} message-id={quoteattr(message_id)}>{content}</{tag}>"


class NetconfSession(Session):
    @staticmethod
    def key(request):
        try:
            return _canonical(fromstring(request))
        except ParseError:
            return request

    @staticmethod
    async def serve(switch, process):
        await serve(switch, process, NetconfSession._converse)

    @property
    def capabilities(self):
        return list(dict.fromkeys([_BASE_1_0, *self.switch.capture.capabilities]))

    def send(self, request):
        if answer := self.switch.answer_to(request):
            return answer.text
        if self.simulated:
            return self.simulated.send(request)
        fields = {"type": "protocol", "tag": "operation-not-supported", "severity": "error", "message": LACKING}
        error = "".join(f"<error-{name}>{text}</error-{name}>" for name, text in fields.items())
        return f'<rpc-reply xmlns="{BASE}"><rpc-error>{error}</rpc-error></rpc-reply>'

    async def _converse(self, channel):
        listed = "".join(f"<capability>{escape(each)}</capability>" for each in self.capabilities if each != _BASE_1_1)
        channel.write(f'<hello xmlns="{BASE}"><capabilities>{listed}</capabilities><session-id>1</session-id></hello>')
        async for text in channel.messages():
            rpc = fromstring(text.strip().encode())
            if _local(rpc.tag) != "rpc":
                continue
            is_last = _local(rpc[0].tag) == "close-session"
            answer = "<ok/>" if is_last else self.send(tostring(rpc[0], encoding="unicode"))
            channel.write(_reply(answer, rpc.get("message-id", "")))
            if is_last:
                return
