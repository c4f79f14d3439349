"""What the tests of the IOS lab share."""


def push(switch, *lines):
    """The output of the last line."""
    session = switch.open_session()
    output = [session.send(line) for line in ("configure terminal", *lines)][-1]
    session.close()
    return output


def show(switch, command):
    return switch.open_session().send(f"show {command}")
