"""A site with rackwire_fragment_dir, and another tool that replaces its switches' whole configurations."""

from pathlib import Path

STALE = "stale fragment"


def keeping_fragments(site, directory):
    site.variables["fragment_dir"] = str(directory / "fragments")
    return site


def path_of(site, leaf):
    return Path(site.variables["fragment_dir"]) / f"{leaf.name}.cfg"


def fragment_of(site, leaf):
    return path_of(site, leaf).read_text()


def rebuild(leaf, fragment, theirs=""):
    """Leave the switch with the network team's set-up, any more of `theirs`, and the fragment."""
    old = leaf.switch
    leaf.replace_switch()
    old.close()
    leaf.switch.configure(theirs + fragment)


def services_of(leaf):
    """All that the switch does to traffic, with every description."""
    state = leaf.snapshot()
    return state.ports, state.gateways, state.vlans, state.overlay, state.routed


def assert_whole(site, theirs=""):
    """Each fragment alone gives its switch back all that it had, and leaves the next run nothing to do."""
    leaves = list(site.reached_as.values())
    before, fragments = [services_of(leaf) for leaf in leaves], [fragment_of(site, leaf) for leaf in leaves]
    for leaf, fragment in zip(leaves, fragments, strict=True):
        print(fragment)
        rebuild(leaf, fragment, theirs)
    for leaf, had in zip(leaves, before, strict=True):
        for now, then in zip(services_of(leaf), had, strict=True):
            assert now == then
    loaded, report = site.snapshot(), site.apply()
    assert (report.status, report.naming(STALE)) == (0, [])
    assert site.snapshot() == loaded
    assert [fragment_of(site, leaf) for leaf in leaves] == fragments
