"""The hellos and the <rpc> envelope, over SSH: RFC 6241 sections 4 and 8.1."""

from xml.sax.saxutils import escape

from tests.lab.netconf import BASE
from tests.lab.switch import Hangup

from .errors import RpcError
from .request import has_text, name_of, parse
from .session import reply

_BASE_1_0, _BASE_1_1 = "urn:ietf:params:netconf:base:1.0", "urn:ietf:params:netconf:base:1.1"
_LONGEST_ID = 4095


def _hello(session):
    listed = "".join(f"<capability>{escape(capability)}</capability>\n" for capability in session.capabilities)
    body = f"<capabilities>\n{listed}</capabilities>\n<session-id>{session.id}</session-id>\n"
    return f'<hello xmlns="{BASE}">\n{body}</hello>'


def _offered(text):
    """The capabilities in the client's first message. The session ends unless it is a hello with a known base.

    Only a server's hello may have a session ID.
    """
    try:
        hello = parse(text)
    except RpcError:
        raise Hangup from None
    offered = {(each.text or "").strip() for each in hello.iterfind("capabilities/capability", {None: BASE})}
    if name_of(hello) != "hello" or len(hello) != 1 or not offered & {_BASE_1_0, _BASE_1_1}:
        raise Hangup
    return offered


def _answer(session, text, base_1_1):
    """The error `malformed-message` is new in base 1.1, so an older client that earns it loses its session."""
    rpc = None
    try:
        rpc = parse(text)
        if name_of(rpc) != "rpc" or len(rpc) != 1 or has_text(rpc):
            raise RpcError("malformed-message", "expected an <rpc> with one operation", layer="rpc")
        if "message-id" not in rpc.attrib:
            raise RpcError(
                "missing-attribute", "no message-id", layer="rpc", bad_attribute="message-id", bad_element="rpc"
            )
        if len(rpc.get("message-id")) > _LONGEST_ID:
            raise RpcError("bad-attribute", "too long", layer="rpc", bad_attribute="message-id", bad_element="rpc")
    except RpcError as error:
        if error.tag == "malformed-message" and not base_1_1:
            raise Hangup from None
        return reply(error.xml(), rpc)
    return session.answer(rpc[0], rpc)


async def converse(session, channel):
    channel.write(_hello(session))
    greeted = False
    async for text in channel.messages():
        if not greeted:
            greeted, channel.chunked = True, _BASE_1_1 in _offered(text)
            continue
        channel.write(_answer(session, text, channel.chunked))
        if session.closed:
            return
