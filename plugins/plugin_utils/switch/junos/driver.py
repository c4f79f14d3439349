"""A Junos NETCONF session: the lock, the candidate, and the confirmed commit."""

import re
import secrets
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.sax.saxutils import escape

from ...model.settings import Safety
from ..config import Gateway, Interface, Neighbour, SwitchConfig
from ..driver import Busy, SessionLost, SwitchError, SwitchState, Transport, patiently
from ..plan import Plan
from .bridge import Bridge
from .dialect import JunosDialect
from .gateways import mtu_option, read_gateways, read_prefixes
from .inheritance import Inheritance
from .reader import read_interfaces
from .statements import Configuration, number, parse_text

# The models that never had ELS, and two that got it with 13.2.
_LEGACY_MODELS = re.compile(r"ex(22|32|33|42|45|62|82)\d\d")
_CONVERTED_MODELS = re.compile(r"qfx3[56]00")
_CANDIDATE = "<target><candidate/></target>"


class JunosDriver:
    def __init__(self, transport: Transport, safety: Safety) -> None:
        self._transport = transport
        self._safety = safety
        self._comment = f"rackwire.fabric {secrets.token_hex(4)}"  # tells our commit from another run's
        self._locked = False
        self._may_be_final = False
        self._dialect: JunosDialect | None = None

    def read(self) -> SwitchState:
        config, self._dialect = self._read("committed")
        return SwitchState(config, self._dialect)

    def port_indexes(self) -> Mapping[str, str]:
        """Newer releases send the port's SNMP index, and older ones that of its unit."""
        return {
            (index.text or "").strip(): _text(port, "name")
            for port in self._rpc("<get-interface-information/>").iterfind(".//{*}physical-interface")
            for index in port.iterfind(".//{*}snmp-index")
        }

    def neighbours(self, ports: Collection[str]) -> Mapping[str, Sequence[Neighbour]]:
        entries = ".//{*}lldp-neighbor-information"
        listed = self._rpc("<get-lldp-neighbors-information/>", tolerate="not running")
        found = {}
        for entry in listed.iterfind(entries):
            local = _text(entry, "lldp-local-port-id") or _text(entry, "lldp-local-interface")
            if (port := local.partition(".")[0]) in ports:
                name, argument = ("", "device") if self._is_els else ("-information", "name")
                rpc = _element(f"get-lldp-interface-neighbors{name}", _element(f"interface-{argument}", escape(local)))
                found[port] = [_neighbour(detail) for detail in self._rpc(rpc).iterfind(entries)]
        return found

    def unsaved(self, ours: Collection[Interface | Gateway]) -> list[str]:
        return []

    def lock(self) -> bool:
        if not self._locked:
            patiently(self._try_lock, self._safety.lock_seconds)
        return True

    def push(self, plan: Plan, *, provisional: bool) -> None:
        assert self._dialect, "a plan comes from a read"
        self.lock()
        commands = escape("\n".join(self._dialect.render(plan)))
        self._rpc(f'<load-configuration action="set" format="text">{_element("configuration-set", commands)}'
                  "</load-configuration>")  # fmt: skip
        # Checked before it is live, so that a load which went wrong touches no traffic.
        candidate, dialect = self._read("candidate")
        missing = plan.remainder(candidate).subjects()
        if missing or dialect.bridge.device_count < dialect.device_count(plan):
            raise SwitchError(f"{', '.join(missing) or 'device-count'} did not load as intended")
        timer = "<confirmed/>" + _element("confirm-timeout", str(self._safety.revert_minutes))
        self._commit(timer if provisional else "")

    @property
    def will_revert(self) -> bool:
        return not self._may_be_final

    def confirm(self) -> None:
        self.lock()
        self._may_be_final = True
        self._commit()

    def abort(self) -> None:
        self.lock()
        self._rpc("<discard-changes/>")
        if self._pending_commit() == self._comment:
            self._rpc('<load-configuration rollback="1"/>')
            self._commit()

    def unlock(self) -> None:
        if self._locked:
            self._locked = False
            self._rpc(_element("unlock", _CANDIDATE))

    def reconnect(self) -> None:
        self._locked = False
        self._transport.reconnect()

    @cached_property
    def _is_els(self) -> bool:
        software = self._rpc("<get-software-information/>")
        model = _text(software, "product-model").lower()
        release = re.search(r"[0-9]+\.[0-9]", _text(software, "junos-version") or _text(software, "comment"))
        is_old = release and float(release[0]) < 13.2
        return not (_LEGACY_MODELS.match(model) or (_CONVERTED_MODELS.match(model) and is_old))

    @cached_property
    def _ports(self) -> set[str]:
        listed = self._rpc("<get-interface-information><terse/></get-interface-information>")
        return {_text(port, "name") for port in listed.iterfind(".//{*}physical-interface")}

    def _read(self, database: str) -> tuple[SwitchConfig, JunosDialect]:
        written = self._configuration(f'database="{database}"')
        inheritance = Inheritance(written.statements)
        in_effect = self._configuration(f'database="{database}" inherit="inherit"') if inheritance else written
        bridge = Bridge(self._is_els, in_effect.statements)
        shared_mtu = number(bridge.statements, *mtu_option(bridge).split())
        config = SwitchConfig(
            interfaces=read_interfaces(written, bridge, self._ports),
            vlans=bridge.vlans,
            gateways=read_gateways(written.statements, bridge),
            options={mtu_option(bridge): str(shared_mtu)} if shared_mtu else {},
            prefixes=read_prefixes(bridge),
        )
        return config, JunosDialect(bridge, inheritance)

    def _configuration(self, attributes: str) -> Configuration:
        text = self._rpc(f'<get-configuration {attributes} format="text"/>').findtext(".//{*}configuration-text")
        if text is None:
            raise SwitchError("its answer to get-configuration holds no configuration")
        return parse_text(text)

    def _try_lock(self) -> None:
        try:
            self._rpc(_element("lock", _CANDIDATE))
        except SessionLost:
            raise
        except SwitchError as refusal:
            if "modified" in str(refusal):
                raise SwitchError(
                    "someone has uncommitted changes on it, which are theirs to commit or discard"
                ) from None
            raise Busy("someone else holds its configuration lock") if "lock" in str(refusal) else refusal from None
        self._locked = True
        # Any commit of ours would confirm theirs.
        if self._pending_commit() not in (None, self._comment):
            self.unlock()
            raise Busy("someone else's `commit confirmed` is pending")

    def _pending_commit(self) -> str | None:
        """The comment of the commit that awaits confirmation, if one may."""
        latest = self._rpc("<get-commit-information/>").find(".//{*}commit-history")
        timer = None if latest is None else re.search(r"rollback in ([0-9]+) ?min", _text(latest, "comment"))
        if latest is None or not timer:
            return None
        # One that `commit check` confirmed stays on top of the history, so only its age tells.
        now = self._rpc("<get-system-uptime-information/>").find(".//{*}current-time")
        is_over = now is not None and _seconds(now) - _seconds(latest) > 60 * (int(timer[1]) + 1)
        return None if is_over else _text(latest, "log")

    def _commit(self, options: str = "") -> None:
        self._rpc(_element("commit-configuration", options + _element("log", self._comment)))

    def _rpc(self, request: str, tolerate: str | None = None) -> Element:
        """Warnings are no errors."""
        name = re.split(r"[ />]", request[1:])[0]
        try:
            reply = fromstring(
                f"<reply>{re.sub(r'^<[?]xml.*?[?]>', '', self._transport.send(request).strip())}</reply>"
            )
        except ParseError:
            raise SwitchError(f"its answer to {name} is not XML") from None
        errors = [
            " ".join(" ".join(_text(error, part) for part in ("error-path", "bad-element", "error-message")).split())
            for error in reply.iterfind(".//{*}rpc-error")
            if _text(error, "error-severity") != "warning"
        ]
        if errors and not (tolerate and tolerate in errors[0]):
            raise SwitchError(f"it rejected {name}: {'; '.join(errors)}")
        return reply


def _element(tag: str, content: str) -> str:
    return f"<{tag}>{content}</{tag}>"


def _text(element: Element, tag: str) -> str:
    return element.findtext(f".//{{*}}{tag}", "").strip()


def _seconds(element: Element) -> int:
    stamps = (stamp.attrib for stamp in element.iterfind("{*}date-time"))
    return next((int(value) for stamp in stamps for key, value in stamp.items() if key.endswith("seconds")), 0)


def _neighbour(entry: Element) -> Neighbour:
    # Some releases wrap the description in a further element.
    description = entry.find(".//{*}lldp-remote-system-description")
    return Neighbour(
        chassis_id=_text(entry, "lldp-remote-chassis-id"),
        port_id=_text(entry, "lldp-remote-port-id"),
        name=_text(entry, "lldp-remote-system-name"),
        description="" if description is None else "".join(description.itertext()).strip(),
        forwards=bool(re.search("Bridge|Router", _text(entry, "lldp-remote-system-capabilities-enabled"))),
    )
