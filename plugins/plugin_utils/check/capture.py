"""Keeps a switch's answers in a file, as tests/release/formats.md defines it."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from ..base.codes import Code
from ..base.problems import Refusal
from ..base.variables import PREFIX
from ..drivers.sieves import masked, shape
from ..report.files import safe_name
from ..switch.checkup import Checkup
from ..switch.driver import Family
from .recording import Exchange, Recording

FORMAT, VERSION = "rackwire-capture", 1

_CAPABILITY = re.compile(r"urn:ietf:params:\S+|\S+[?&]module=\S+")


def capture_of(host: str, family: Family, variables: Mapping[str, object], recording: Recording) -> dict[str, Any]:
    """Of the host's `variables`, it keeps those that decide how the driver reads."""
    checkup = family.checkup(recording)
    names = [PREFIX + name for name in ("switch_id", *family.options)]
    return {
        "format": FORMAT,
        "version": VERSION,
        "host": host,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "variables": family.selection | {name: variables[name] for name in names if name in variables},
        "transport": family.transport.name.lower(),
        "prompt": re.sub(r"\w+", "x", recording.last_prompt),
        "capabilities": [each for each in recording.hello if _CAPABILITY.fullmatch(each)],
        "exchanges": [_kept(exchange, checkup) for exchange in recording.exchanges.values()],
    }


def write_capture(folder: Path, capture: Mapping[str, Any]) -> Path:
    """Write it whole or not at all, for this user alone. A file or a link of that name is replaced. Raises Refusal."""
    host = capture["host"]
    path = folder / f"{safe_name(host, 'switch~' + sha256(host.encode(errors='replace')).hexdigest()[:16])}.json"
    if folder.is_file():
        raise Refusal(Code.CANNOT_WRITE, f"{folder} is a file", "Set rackwire_capture_dir to a folder.")
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=folder, prefix=".", delete=False) as file:
            try:
                file.write(json.dumps(capture, indent=1) + "\n")
                file.close()
                Path(file.name).replace(path)
            finally:
                Path(file.name).unlink(missing_ok=True)
    except OSError as failure:
        message = f"cannot write {path}: {failure.strerror}"
        raise Refusal(Code.CANNOT_WRITE, message, "Check rackwire_capture_dir.") from None
    return path


def _kept(exchange: Exchange, checkup: Checkup) -> dict[str, object]:
    request = checkup.public(exchange.request)
    if exchange.answer is None:
        return {"request": request, "answer": None}
    kept: dict[str, object] = {"request": request, "answer": _sifted(request, exchange.answer, checkup).split("\n")}
    if exchange.exit_code or exchange.stderr:
        kept |= {"exit_code": exchange.exit_code, "stderr": masked(exchange.stderr).split("\n")}
    return kept


def _sifted(request: str, answer: str, checkup: Checkup) -> str:
    sieve = next((sieve for pattern, sieve in checkup.sieves.items() if re.fullmatch(pattern, request, re.S)), shape)
    try:
        return sieve(answer)
    # A configuration's sieve begins with our reader, and a capture is needed most when that breaks.
    except Exception:
        return masked(answer)
