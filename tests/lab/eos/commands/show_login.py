"""What the login may do. Unverified: the answer's wording, which is that of IOS, and the level before `enable`."""

from tests.lab.eos.grammar import command


@command("exec", "show privilege")
def show_privilege(session):
    return f"Current privilege level is {1 if session.mode == 'user' else 15}"
