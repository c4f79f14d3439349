"""python -m tests.lab.containers test [SCENARIO ...] | own-switches INVENTORY | image"""

import argparse
import sys
import warnings
from pathlib import Path


def main():
    warnings.filterwarnings("ignore", module="asyncssh")
    from tests.lab.containers import image, runner

    parser = argparse.ArgumentParser(prog="python -m tests.lab.containers")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("image", help="build the image, and print its folder")
    commands.add_parser("test", help="run molecule's scenarios").add_argument("scenarios", nargs="*")
    own = commands.add_parser("own-switches", help="run the conformance checks on your own switches")
    own.add_argument("inventory", type=Path)
    steps = {"inside": runner.inside, "create": runner.create, "hold": runner.hold}
    for step in steps:
        commands.add_parser(step).add_argument("scenario")
    commands.add_parser("destroy")
    arguments = parser.parse_args()

    match arguments.command:
        case "image":
            return print(image.build())
        case "test":
            if unknown := set(arguments.scenarios) - set(runner.SCENARIOS):
                parser.error(f"there is no scenario {min(unknown)}. Use one of: {', '.join(runner.SCENARIOS)}")
            return runner.test(arguments.scenarios or runner.SCENARIOS)
        case "own-switches":
            return runner.own_switches(arguments.inventory)
        case "destroy":
            return runner.destroy()
    return steps[arguments.command](arguments.scenario)


sys.exit(main())
