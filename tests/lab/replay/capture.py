"""Reads a capture. It comes from a stranger, so nothing in it may steer the Ansible that is run against it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from tests.lab.models import MODELS

_VERSION = 1
_TRANSPORTS = ("terminal", "netconf", "shell")
_SELECTORS = ("ansible_network_os", "rackwire_driver")
# What a driver goes by. Any other variable might name a file, a program or another machine.
_OPTIONS = re.compile(
    "rackwire_(switch_id|ovs_bridge|network_instance|link_aggregate_prefix|port_id_re_sub|disabled_properties"
    "|running_persists)"
)


class BadCapture(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    text: str | None  # None if the switch never answered
    exit_code: int = 0
    stderr: str = ""


@dataclass(frozen=True)
class Capture:
    host: str
    model: object  # a Profile of its family, for the way to connect
    variables: dict
    transport: str
    prompt: str
    capabilities: list
    answers: dict  # by request


def read_capture(path):
    try:
        document = json.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as failure:
        raise BadCapture(f"{path}: {failure.strerror}") from None
    except ValueError as failure:
        raise BadCapture(f"{path} is not JSON: {failure}") from None
    if not isinstance(document, dict) or document.get("format") != "rackwire-capture":
        raise BadCapture(f"{path} is no capture of check_switches. Move it away.")
    if document.get("version") != _VERSION:
        raise BadCapture(f"{path} has version {document.get('version')!r}, and this lab reads {_VERSION}. Upgrade it.")
    try:
        return _capture(document)
    except (LookupError, TypeError, AttributeError, ValueError) as failure:
        raise BadCapture(f"{path} is damaged ({failure!r}). See tests/release/formats.md.") from None


def _picks(variables):
    """Only the last word of an ansible_network_os counts, since a platform's plugins may move to another collection."""
    return {(name, re.sub(r"^\w+\.\w+\.", "", variables[name])) for name in _SELECTORS if name in variables}


def _capture(document):
    given = document["variables"]
    selection = {name: given[name] for name in _SELECTORS if name in given}
    models = [model for model in MODELS.values() if selection and _picks(selection) <= _picks(model.variables)]
    if not models or document["transport"] not in _TRANSPORTS:
        raise ValueError("its family or its transport is unknown")
    variables = selection | {name: value for name, value in given.items() if _OPTIONS.fullmatch(name)}
    if re.search(r"\{[{%#]|__ansible", json.dumps([document["host"], variables])):
        raise ValueError("its host or a variable is a template")
    return Capture(
        host=re.sub(r"[^\w.-]", "_", document["host"]),
        model=models[0],
        variables=variables,
        transport=document["transport"],
        prompt=str(document.get("prompt") or "x#"),
        capabilities=list(map(str, document.get("capabilities", ()))),
        answers={str(each["request"]): _answer(each) for each in document["exchanges"]},
    )


def _answer(exchange):
    if exchange["answer"] is None:
        return Answer(None)
    return Answer(_text(exchange["answer"]), int(exchange.get("exit_code", 0)), _text(exchange.get("stderr", [])))


def _text(lines):
    if not isinstance(lines, list):
        raise TypeError("an answer is not a list of lines")
    return "\n".join(lines)
