"""NetBox's lists, read in pages.

NetBox ignores a filter that it does not know, and then answers with everything. So callers check each record.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import urlencode

from ..base.codes import Code
from ..base.problems import Refusal
from ..base.progress import doing
from .access import Access
from .answers import CHECK_ADDRESS, Record

INTERFACES = "dcim/interfaces/"
_PAGE = 1000
# NetBox's usual server refuses a request line of more than 4094 bytes.
_LONGEST_FILTER = 3400


class Api:
    @doing("waiting for NetBox's first answer")
    def __init__(self, access: Access) -> None:
        """Makes the first request. Raises Refusal, or ModuleNotFoundError without pynetbox."""
        from .session import Session

        self.name = access.name
        self._read = Counter[str]()  # records by path, which one list may take many filters to give
        self.session = Session(access)
        if not (version := re.match(r"([0-9]{1,4})\.([0-9]{1,4})", self.session.version())):
            raise Refusal(Code.NETBOX_BAD_ANSWER, f"what answers at {access.url} is not NetBox's API", CHECK_ADDRESS)
        self._version = int(version[1]), int(version[2])
        self.require(4, 2, "has MAC addresses as objects")

    def require(self, major: int, minor: int, ability: str) -> None:
        if self._version < (major, minor):
            message = f"{self.name} is release {'.'.join(map(str, self._version))}, and only {major}.{minor} or later"
            raise Refusal(Code.NETBOX_TOO_OLD, f"{message} {ability}", "Upgrade NetBox.")

    def each(self, path: str, fields: str, **filters: object) -> Iterator[Record]:
        """Each page begins after the last one's ID.

        By offset, a deletion meanwhile would hide a record. And a link to the next page may name another host.
        """
        last = 0
        while True:
            query = {**filters, "fields": f"id,{fields}", "ordering": "id", "id__gt": last}
            with doing(f"reading NetBox's {path.rstrip('/')}: {self._read[path]:,} so far"):
                records, matching = self.session.page(path, query, _PAGE)
            self._read[path] += len(records)
            for record in records:
                if record["id"] <= last:
                    raise Refusal(Code.NETBOX_BAD_ANSWER, f"{self.name} does not list {path} in order", CHECK_ADDRESS)
                last = record["id"]
                yield record
            if not records or len(records) >= matching:
                return

    def among(self, path: str, fields: str, key: str, values: Iterable[str | int]) -> list[Record]:
        """Those that have any of the values for this filter, with as many values in each request as it takes."""
        found = (record for part in _parts(key, values) for record in self.each(path, fields, **{key: part}))
        return list({record["id"]: record for record in found}.values())

    def among_or_all(self, path: str, fields: str, key: str, values: Iterable[str]) -> Iterable[Record]:
        """As `among`, or else the whole list if that takes fewer requests."""
        listed = list(values)
        requests = len(_parts(key, listed))
        if requests > 2 and self.session.page(path, {"fields": "id"}, 1)[1] < requests * _PAGE:
            return self.each(path, fields)
        return self.among(path, fields, key, listed)


def _parts(key: str, values: Iterable[str | int]) -> list[list[str | int]]:
    parts: list[list[str | int]] = []
    room = 0
    for value in sorted(set(values)):
        length = len(urlencode({key: value})) + 1
        if length > room:
            parts.append([])
            room = _LONGEST_FILTER
        parts[-1].append(value)
        room -= length
    return parts
