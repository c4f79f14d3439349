"""The list of rules, in the order in which they judge a run."""

RULES = {}
LAST_RULES = {}


def rule(name, *, moves_on=False):
    """A rule that `moves_on` lets time pass or runs again, so it must come after those that only look."""

    def register(function):
        (LAST_RULES if moves_on else RULES)[name] = function
        return function

    return register
