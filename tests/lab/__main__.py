"""python -m tests.lab demo | rack | switch MODEL --port N | pair MODEL | replay DIR | (ironic|netbox) --port N"""

import argparse
import errno
import signal
import socket
import subprocess
import sys
import warnings
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory


def main():
    # asyncssh warns of ciphers that we never use, as it is imported.
    warnings.filterwarnings("ignore", module="asyncssh")
    from tests.lab import demo
    from tests.lab.models import MODELS, models_that_can
    from tests.lab.switch import DEFAULT_CHASSIS_ID, mac_address

    parser = argparse.ArgumentParser(prog="python -m tests.lab")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("demo", help="show the main job, against Ironic and two simulated switches")
    rack = commands.add_parser("rack", help="serve the tutorial's Ironic, switches and servers on 127.0.0.1")
    rack.add_argument(
        "--ports",
        type=int,
        nargs=3,
        default=[6385, 2201, 2202],
        metavar=("IRONIC", "TOR-1", "TOR-2"),
        help="%(default)s by default",
    )
    switch = commands.add_parser(
        "switch", help="serve one simulated switch on 127.0.0.1, with the login lab/lab or a key"
    )
    switch.add_argument("model", choices=MODELS)
    switch.add_argument("--port", type=int, required=True)
    switch.add_argument("--config", type=Path, help="a starting configuration, in the vendor's text form")
    switch.add_argument(
        "--chassis-id", type=mac_address, default=DEFAULT_CHASSIS_ID, metavar="MAC", help="%(default)s by default"
    )
    switch.add_argument("--log", type=Path, help="gets one line per command or RPC")
    pair = commands.add_parser("pair", help="serve tor-1 and tor-2 on 127.0.0.1, with their peer links cabled together")
    pair.add_argument("model", choices=[model.name for model in models_that_can("pairs")])
    pair.add_argument("--ports", type=int, nargs=2, default=[0, 0], metavar="N", help="free ones by default")
    start = pair.add_mutually_exclusive_group()
    start.add_argument("--config", type=Path, nargs=2, metavar="FILE", help="in place of the lab's set-up of a pair")
    start.add_argument("--vlans", type=int, nargs="+", default=[100], metavar="ID", help="for the pair to share")
    replay = commands.add_parser("replay", help="serve what check_switches has captured, on 127.0.0.1")
    replay.add_argument("captures", type=Path, metavar="DIR", help="a rackwire_capture_dir, or one of its files")
    for command in (pair, replay):
        command.add_argument(
            "--inventory", type=Path, metavar="FILE", help="write the inventory here, not on the screen"
        )
    ironic = commands.add_parser("ironic", help="serve a real Ironic on 127.0.0.1, with no nodes and no login")
    ironic.add_argument("--port", type=int, required=True, help="0 picks a free one")
    netbox = commands.add_parser("netbox", help="serve a real, empty NetBox on 127.0.0.1, and print its token")
    netbox.add_argument("--port", type=int, required=True, help="0 picks a free one")
    arguments = parser.parse_args()

    # Ironic runs in a session of its own, so it would outlive us if a signal skipped the cleanup.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup sets that
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if arguments.command == "demo":
            demo.main()
        elif arguments.command == "rack":
            _serve_rack(*arguments.ports)
        elif arguments.command == "ironic":
            _serve_ironic(arguments.port)
        elif arguments.command == "netbox":
            _serve_netbox(arguments.port)
        elif arguments.command == "pair":
            _serve_pair(MODELS[arguments.model], arguments)
        elif arguments.command == "replay":
            _serve_replays(arguments)
        else:
            _serve_switch(MODELS[arguments.model], arguments)


def _serve_switch(model, arguments):
    from tests.lab.ssh import KEY_FILES, USER, serving

    with ExitStack() as stack:
        try:
            config = arguments.config.read_text(encoding="utf-8-sig") if arguments.config else ""
            switch = model.switch(config=config, chassis_id=arguments.chassis_id)
            switch.log_file = arguments.log and stack.enter_context(arguments.log.open("a"))
            port = stack.enter_context(serving(switch, arguments.port))
        except Exception as failure:
            sys.exit(f"Cannot start the switch: {failure}")
        print(f"{model.name} is listening on 127.0.0.1:{port}", flush=True)
        if port in KEY_FILES:
            print(f"It takes no password: log in as {USER} with the key {KEY_FILES[port]}", flush=True)
        signal.pause()


def _serve_pair(model, arguments):
    from tests.lab.ssh import serving

    ids = {"tor-1": "00:1b:54:aa:00:01", "tor-2": "00:1b:54:aa:00:02"}
    with ExitStack() as stack:
        switches, hosts = [], {}
        try:
            for side, (host, switch_id) in enumerate(ids.items()):
                if arguments.config:
                    config = arguments.config[side].read_text(encoding="utf-8-sig")
                else:
                    config = model.lldp() + model.pair_setup(*arguments.vlans, side=side)
                switches.append(model.switch(hostname=host, config=config, chassis_id=switch_id))
                port = stack.enter_context(serving(switches[-1], arguments.ports[side]))
                hosts[host] = model.host_variables(port) | {"rackwire_switch_id": switch_id}
        except Exception as failure:
            sys.exit(f"Cannot start the pair: {failure}")
        switches[0].pair_with(switches[1])
        _offer(hosts, arguments.inventory, rackwire_switch_pairs=[list(ids)])


def _serve_replays(arguments):
    from tests.lab.replay import BadCapture, replays
    from tests.lab.ssh import serving

    try:
        switches = replays(arguments.captures)
    except BadCapture as failure:
        sys.exit(f"Cannot replay: {failure}")
    for each in switches.values():
        each.log_file = sys.stdout
    with ExitStack() as stack:
        hosts = {host: each.host_variables(stack.enter_context(serving(each))) for host, each in switches.items()}
        _offer(hosts, arguments.inventory)


def _offer(hosts, path, **variables):
    """Give an inventory of the switches that are being served, and wait."""
    import yaml

    inventory = {"switches": {"hosts": hosts, "vars": {"ansible_host_key_checking": False, **variables}}}
    text = yaml.safe_dump(inventory, sort_keys=False)
    if path:
        try:
            path.write_text(text)
        except OSError as failure:
            sys.exit(f"Cannot write {path}: {failure.strerror}")
    else:
        print(text)
    for host, own in hosts.items():
        print(f"lab: {host} is listening on 127.0.0.1:{own['ansible_port']}")
    print("lab: ready. Ctrl-C stops it", flush=True)
    signal.pause()


def _serve_ironic(port):
    _require_free(port, "Ironic", "--port")
    with _ironic(port) as (ironic, directory):
        print(f"Ironic is listening on {ironic.url}", flush=True)
        print(f"Its database and log are in {directory}, until it is stopped", flush=True)
        signal.pause()


def _serve_netbox(port):
    from tests.lab.netbox.programs import CannotStart
    from tests.lab.netbox.server import running_netbox

    _require_free(port, "NetBox", "--port")
    with ExitStack() as stack:
        directory = Path(stack.enter_context(TemporaryDirectory(prefix="rackwire-netbox-")))
        try:
            netbox = stack.enter_context(running_netbox(directory, port))
        except (CannotStart, OSError) as failure:
            sys.exit(f"Cannot start NetBox: {failure}")
        print(f"NetBox is listening on {netbox.url}")
        print(f"Its log is in {directory}. Ctrl-C stops it, and forgets everything")
        print(f"NETBOX_TOKEN={netbox.token}", flush=True)
        signal.pause()


def _serve_rack(ironic_port, *ssh_ports):
    from tests.lab.tutorial import CABLES, IRONIC_CONFIG, answer_inspections, cabled_server

    with ExitStack() as stack:
        servers = []
        for cable, port in zip(CABLES, ssh_ports, strict=True):
            _require_free(port, cable.hostname, "--ports")
            servers.append(stack.enter_context(cabled_server(cable, port)))
        _require_free(ironic_port, "Ironic", "--ports")
        ironic, _ = stack.enter_context(_ironic(ironic_port, IRONIC_CONFIG))
        print(f"lab: Ironic is listening on {ironic.url}")
        for cable, port in zip(CABLES, ssh_ports, strict=True):
            print(f"lab: {cable.hostname}, a simulated {cable.model.name} switch, is listening on 127.0.0.1:{port}")
        print("lab: ready. Ctrl-C stops it, and forgets everything", flush=True)
        answer_inspections(ironic, servers)


def _require_free(port, what, option):
    """Exit if the port is taken, because whatever listens there would answer in place of ours."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except (OSError, OverflowError) as failure:
        reason = "it is in use" if getattr(failure, "errno", None) == errno.EADDRINUSE else failure
        sys.exit(f"Cannot start {what} on port {port}: {reason}. Choose another with {option}.")


@contextmanager
def _ironic(port, config=None):
    """A running Ironic and its temporary folder. Exits with the reason if it does not start."""
    from tests.lab.ironic import BIN, running_ironic

    if not (BIN / "ironic").exists():
        sys.exit("Cannot start Ironic: it is not installed. Run `make setup`.")
    with ExitStack() as stack:
        directory = Path(stack.enter_context(TemporaryDirectory(prefix="rackwire-ironic-")))
        try:
            ironic = stack.enter_context(running_ironic(directory, config, port=port))
        except (AssertionError, TimeoutError, subprocess.CalledProcessError) as failure:
            sys.exit(f"Cannot start Ironic: {failure}")
        yield ironic, directory


main()
