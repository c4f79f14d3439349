"""python -m tests.lab demo | switch MODEL --port N"""

import argparse
import signal
import sys
import warnings
from contextlib import ExitStack, suppress
from pathlib import Path


def main():
    # asyncssh warns of ciphers that we never use, as it is imported.
    warnings.filterwarnings("ignore", module="asyncssh")
    from tests.lab import demo
    from tests.lab.models import MODELS

    parser = argparse.ArgumentParser(prog="python -m tests.lab")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("demo", help="show the main job, against Ironic and two simulated switches")
    switch = commands.add_parser("switch", help="serve one simulated switch on 127.0.0.1, with the login lab/lab")
    switch.add_argument("model", choices=MODELS)
    switch.add_argument("--port", type=int, required=True)
    switch.add_argument("--config", type=Path, help="a starting configuration, in the vendor's text form")
    switch.add_argument("--log", type=Path, help="gets one line per command or RPC")
    arguments = parser.parse_args()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if arguments.command == "demo":
            demo.main()
        else:
            _serve(MODELS[arguments.model], arguments)


def _serve(model, arguments):
    from tests.lab.ssh import serving

    with ExitStack() as stack:
        try:
            switch = model.switch(config=arguments.config.read_text(encoding="utf-8-sig") if arguments.config else "")
            switch.log_file = arguments.log and stack.enter_context(arguments.log.open("a"))
            port = stack.enter_context(serving(switch, arguments.port))
        except Exception as failure:
            sys.exit(f"Cannot start the switch: {failure}")
        print(f"{model.name} is listening on 127.0.0.1:{port}", flush=True)
        signal.pause()


main()
