"""python -m tests.release.pinning [FOLDER ...]"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.release.pinning import nodes, real_runs, sites, switches
from tests.release.pinning.folders import NEW


def _captures(_scratch):
    subprocess.run([sys.executable, "-m", "tests.harness.checking", NEW / "captures"], check=True)


# `nodes` and `surface` read `ironic`.
MAKERS = {
    "switches": switches.switches,
    "pairs": switches.pairs,
    "sites": sites.sites,
    "captures": _captures,
    "journal": real_runs.journal,
    "report": real_runs.report,
    "ironic": real_runs.ironic,
    "surface": real_runs.public_surface,
    "nodes": nodes.nodes,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.release.pinning", description=f"Replaces folders of {NEW}.")
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help=f"by default all of: {', '.join(MAKERS)}")
    wanted = parser.parse_args().folders or MAKERS
    if unknown := set(wanted) - MAKERS.keys():
        parser.error(f"there is no folder {min(unknown)}. Use one of: {', '.join(MAKERS)}")
    for name in (each for each in MAKERS if each in wanted):
        shutil.rmtree(NEW / name, ignore_errors=True)
        with TemporaryDirectory(prefix="rackwire-pin-") as scratch:
            MAKERS[name](Path(scratch))
        print(f"Wrote {NEW / name}", flush=True)


main()
