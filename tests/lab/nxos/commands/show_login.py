"""What the login may do. Sources: Salt's tests of NX-OS 9.2, and the terminal plugin of cisco.nxos."""

from tests.lab.nxos.grammar import command
from tests.lab.ssh import USER


@command("exec", "show user-account [<word>]")
def user_account(_, name=USER):
    if name != USER:
        return ""
    return f"user:{USER}\n        this user account has no expiry date\n        roles:network-admin"
