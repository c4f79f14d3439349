"""How to reach NetBox."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ..base.codes import Code
from ..base.paths import parse_certificate
from ..base.problems import BadValue, error
from ..base.values import parse_url
from ..base.variables import Variables

_GIVE_TOKEN = "Give the token alone, as in nbt_KEY.SECRET, in rackwire_netbox_token or in NETBOX_TOKEN."


@dataclass(frozen=True)
class Access:
    """It holds the token, so it is never passed from one task to another."""

    url: str
    token: str = field(repr=False)
    ca_cert: str | None
    timeout: int

    @property
    def name(self) -> str:
        return f"NetBox at {self.url}"


def read_access(values: Mapping[str, object]) -> Access:
    """Raises Invalid."""
    variables = Variables(values)
    source, token = "rackwire_netbox_token", variables.get("netbox_token", _stripped, "")
    if not token:
        source, token = "NETBOX_TOKEN", os.environ.get("NETBOX_TOKEN", "").strip()
    # The HTTP library would quote a header that it cannot send.
    if not re.fullmatch(r"[\w.+/=~-]+", token, re.ASCII):
        message = f"{source} is not a token" if token else "rackwire_netbox_url is set, but there is no token"
        variables.problems.append(error(Code.INVALID_VARIABLE, None, message, _GIVE_TOKEN))
    access = Access(
        url=variables.get("netbox_url", _parse_root, ""),
        token=token,
        ca_cert=variables.get("netbox_ca_cert", parse_certificate, None),
        timeout=variables.number("netbox_timeout"),
    )
    variables.check()
    return access


def _stripped(value: object) -> str:
    return str(value).strip()


def _parse_root(value: object) -> str:
    url = parse_url(value if isinstance(value, str) else "", "https://netbox.example.com", _GIVE_TOKEN)
    if urlsplit(url).query or urlsplit(url).fragment:
        raise BadValue("the URL has a query or a fragment", "Write it as https://netbox.example.com")
    return url.rstrip("/").removesuffix("/api")
