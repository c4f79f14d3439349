"""Passes the switches' surveys from the tasks that read them to the tasks that plan."""

from collections.abc import Collection
from typing import Any

from ..base.codec import decode
from ..base.values import as_list
from ..model.surveys import Survey, Surveys
from .action import Action, Result, plain


def gathered(action: Action, registered: str) -> Result:
    """Collect every switch's result once, since each switch would otherwise read every other's variables."""
    hosts = map(str, action.task_vars["ansible_play_hosts_all"])
    results = {host: result for host in hosts if (result := action.stored_variable(host, registered))}
    results = {host: result for host, result in results.items() if not result.get("skipped")}
    sides = {host: result["side"] for host, result in results.items() if "side" in result}
    # A task that asks first has an outcome or its wants, and never a survey.
    unread = [host for host, each in results.items() if not (host in sides or each.get("wants") or "outcome" in each)]
    wanted = list(dict.fromkeys(host for result in results.values() for host in result.get("wants", ())))
    outside = [host for host in wanted if host not in sides and host not in unread]
    return {"sides": sides, "unread": unread, "wanted": wanted, "outside": outside}


def read_surveys(action: Action, registered: str | None, peers: Collection[str]) -> Surveys:
    """Merge the results of these names, which have commas between them, the later over the earlier.

    Each is of switch_surveys, or of switch_pair_info: in a loop over other switches, or on this one and its `peers`.
    """
    sides: dict[str, str] = {}
    unread: set[str] = set()
    for name in map(str, as_list(registered)):
        result: dict[str, Any] = plain(action.task_vars.get(name)) or {}
        sides |= result.get("sides", {})
        unread.update(result.get("unread", ()))
        sides |= {each["switch"]: each["side"] for each in result.get("results", ()) if "side" in each}
        if "side" in result and not sides:
            in_play = {action.host, *peers}.intersection(map(str, action.task_vars["ansible_play_hosts_all"]))
            found = {host: action.stored_variable(host, name) or {} for host in in_play}
            sides |= {host: each["side"] for host, each in found.items() if "side" in each}
    return Surveys({host: decode(Survey, side) for host, side in sides.items()}, frozenset(unread))


def final_result(action: Action, registered: str | None) -> str | None:
    """The encoded result that the switch's own survey has already given, if it found nothing to do or failed."""
    results = (action.task_vars.get(name) or {} for name in map(str, as_list(registered)))
    return next((str(result["final"]) for result in results if "final" in result), None)
