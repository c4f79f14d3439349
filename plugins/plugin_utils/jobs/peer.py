"""The step in which a switch follows the other of its pair, after a single operation there."""

from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Refusal
from ..model.pairs import MENDING_A_PAIR, describe_missing_peer
from ..switch.leading import following
from ..switch.result import PeerWork, SwitchResult
from .briefing import Briefing
from .fabric import is_a_switch
from .inventory import Inventory
from .switch import Switch


def follow_peer(inventory: Inventory, work: PeerWork, briefing: Briefing) -> SwitchResult:
    """It is a part of the operation's change, so that one undo takes back both."""
    if not is_a_switch(inventory, work.host):
        raise Refusal(Code.UNKNOWN_SWITCH, describe_missing_peer(work.leader, work.host), MENDING_A_PAIR)
    switch = replace(Switch.briefed(inventory, work.host, briefing), run_id=work.run_id)
    return replace(switch.change(following(work)), is_for_peer=True)
