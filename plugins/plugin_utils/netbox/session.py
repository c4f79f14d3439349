"""Single requests to NetBox. The only user of pynetbox, and so imported only once a URL is set."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

# Ansible names the first library that is missing, and this one brings the others.
from pynetbox.core.query import AllocationError, ContentError, Request, RequestError

# isort: split
import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import LocationValueError, ReadTimeoutError
from urllib3.util import Retry

from ..base.codes import Code
from ..base.problems import Refusal
from .access import Access
from .answers import CHECK_ADDRESS, Record, Rejected, Stale

_LONGEST_REASON = 300
_BUSY = (429, 502, 503, 504)
_RETRIES = Retry(
    status=2,
    connect=0,
    read=False,
    other=0,
    status_forcelist=_BUSY,
    allowed_methods=["GET"],
    backoff_factor=0.5,
    raise_on_status=False,
    respect_retry_after_header=False,
)


class _Http(requests.Session):
    """pynetbox sets no timeout, and would follow a redirect."""

    def __init__(self, access: Access) -> None:
        super().__init__()
        self._access = access
        # Or else an entry in ~/.netrc would take the token's place.
        self.auth = lambda request: request
        for scheme in ("http://", "https://"):
            self.mount(scheme, HTTPAdapter(max_retries=_RETRIES))

    def request(self, *arguments: Any, **options: Any) -> requests.Response:
        options |= {"timeout": self._access.timeout, "verify": self._access.ca_cert or True, "allow_redirects": False}
        response = super().request(*arguments, **options)
        if 300 <= response.status_code < 400:
            message = f"{self._access.name} answered {response.status_code}, a redirect, which is never followed"
            hint = "Set rackwire_netbox_url to where NetBox's API answers, with the right one of http and https."
            raise Refusal(Code.NETBOX_BAD_ANSWER, message, hint)
        return response


class Session:
    """Uses pynetbox's plain requests: its records would each fetch whatever field they lack."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._http = _Http(access)

    def version(self) -> str:
        """Empty if what answers is not NetBox."""
        with self._explained("GET", ""):
            return str(self._request("").get_version())

    def page(self, path: str, filters: Mapping[str, object], size: int) -> tuple[list[Record], int]:
        """The first records that match, and how many do. With an offset, pynetbox follows no link to a next page."""
        request = self._request(path, filters=filters, limit=size, offset=0)
        with self._explained("GET", path):
            return list(request.get()), request.count

    def write(self, method: str, path: str, bodies: Sequence[Record], etags: Sequence[str]) -> list[Record]:
        """POST or PATCH all of them, or raise Stale or Rejected. Each must still have one of the `etags`, if any."""
        if etags:
            self._http.headers["If-Match"] = ", ".join(etags)
        try:
            with self._explained(method, path, bodies):
                return list(getattr(self._request(path), method.lower())(list(bodies)))
        finally:
            self._http.headers.pop("If-Match", None)

    def _request(self, path: str, **options: object) -> Any:
        return Request(f"{self._access.url}/api/{path}", self._http, token=self._access.token, **options)

    @contextmanager
    def _explained(self, method: str, path: str, bodies: Sequence[Record] = ()) -> Iterator[None]:
        """Restate the libraries' failures, whose own messages may quote a request or an answer."""
        name = self._access.name
        try:
            yield
        except (RequestError, AllocationError) as failure:
            raise self._refusal(failure.req, f"{method} /api/{path}", bodies) from None
        except ContentError:
            raise Refusal(Code.NETBOX_BAD_ANSWER, f"{name} did not answer in JSON", CHECK_ADDRESS) from None
        except requests.exceptions.SSLError:
            hint = "Check the address. For a private CA, set rackwire_netbox_ca_cert."
            raise Refusal(Code.NETBOX_UNREACHABLE, f"the TLS certificate of {name} cannot be verified", hint) from None
        except (OSError, LocationValueError) as failure:
            # Once the headers have come, a timeout is raised as a lost connection.
            if isinstance(failure, requests.Timeout) or isinstance(failure.__context__, ReadTimeoutError):
                message = f"{name} did not answer within {self._access.timeout} s"
                hint = "Try again, or raise rackwire_netbox_timeout."
            else:
                message, hint = f"cannot reach {name}", "Check the address, and that it is running."
            raise Refusal(Code.NETBOX_UNREACHABLE, message, hint) from None

    def _refusal(self, response: requests.Response, request: str, bodies: Sequence[Record]) -> Exception:
        status, answer = response.status_code, None
        with suppress(ValueError, RecursionError):
            answer = response.json()
        reason = self._fit_to_print(answer.get("detail", answer) if isinstance(answer, dict) else answer)
        if bodies and status == 412:
            return Stale()
        if bodies and status in (400, 403) and (by_position := self._reasons(answer, bodies)):
            return Rejected(reason, by_position)
        if bodies and status == 400 and answer:
            return Rejected(reason, {})
        message = f"{self._access.name} answered {status} to {request}" + (f": {reason}" if reason else "")
        if status in (401, 403):
            check = 'Check that the token is "write enabled"' if bodies else "Check the token"
            hint = f"{check}, and that it has the permissions that docs/netbox.md lists."
            return Refusal(Code.NETBOX_DENIED, message, hint)
        if status in _BUSY:
            return Refusal(Code.NETBOX_UNREACHABLE, message, "Try again once NetBox is up.")
        return Refusal(Code.NETBOX_BAD_ANSWER, message, CHECK_ADDRESS)

    def _reasons(self, answer: Any, bodies: Sequence[Record]) -> dict[int, str]:
        """NetBox 4.7 names each object that it refuses: a new one by its position, and any other by its ID."""
        positions = {("index", number): number for number in range(len(bodies))}
        positions |= {("id", body["id"]): number for number, body in enumerate(bodies) if "id" in body}
        with suppress(LookupError, TypeError):
            keys = (("id", each["id"]) if "id" in each else ("index", each["index"]) for each in answer["errors"])
            reasons = (self._fit_to_print(each["errors"]) for each in answer["errors"])
            return {positions[key]: reason for key, reason in zip(keys, reasons, strict=True)}
        return {}

    def _fit_to_print(self, reason: object) -> str:
        """A proxy may quote the request's headers."""
        text = "".join(filter(str.isprintable, _in_words(reason)))
        for secret in (self._access.token, self._access.token.rpartition(".")[2]):
            text = text.replace(secret, "***") if secret else text
        return text[:_LONGEST_REASON].rstrip(". ")


def _in_words(reason: object) -> str:
    if isinstance(reason, dict):
        return "; ".join(f"{key}: {_in_words(each)}".removeprefix("__all__: ") for key, each in reason.items())
    if isinstance(reason, list):
        return " ".join(map(_in_words, reason))
    return "" if reason is None else str(reason)
