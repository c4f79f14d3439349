"""The switch's programs. Each takes a Call and gives a Result. Unverified: the exact words of systemd's refusals."""

import re
from dataclasses import dataclass

from tests.lab.sonic import blank, config_cli, db_clients, frr, lldp
from tests.lab.sonic.calls import Result, failure
from tests.lab.sonic.redis_server import Error


@dataclass
class Call:
    switch: object
    words: list
    stdin: str
    is_root: bool
    fault: str | None = None  # `reject` or `ignore`

    def redis(self, number, commands):
        if self.fault == "reject":
            return [Error("OOM command not allowed when used memory > 'maxmemory'.")] * len(commands)
        return self.switch.execute(number, commands, takes_effect=not self.fault)

    def write(self, config):
        if self.fault == "reject":
            raise ConnectionError("Unable to connect to redis: Cannot assign requested address")
        if not self.fault:
            self.switch.write(config)

    def read_file(self, path):
        """None if there is no such file."""
        if path == config_cli.SAVED_FILE:
            return db_clients.printed(self.switch.saved)
        return {
            "/dev/stdin": self.stdin,
            "/etc/sonic/sonic_version.yml": blank.version_file(self.switch.is_enterprise),
        }.get(path)


def _cat(call):
    texts = {path: call.read_file(path) for path in call.words[1:]}
    errors = "".join(f"cat: {path}: No such file or directory\n" for path, text in texts.items() if text is None)
    return Result(int(bool(errors)), "".join(filter(None, texts.values())), errors)


def _id(call):
    number, name = (0, "root") if call.is_root else (1000, "admin")
    groups = "" if call.is_root else ",27(sudo),999(docker),1001(redis)"
    whole = f"uid={number}({name}) gid={number}({name}) groups={number}({name}){groups}"
    return Result(0, {"-u": str(number), "-un": name}.get("".join(call.words[1:]), whole) + "\n")


def _sleep(call):
    if len(call.words) != 2 or not re.fullmatch(r"\d+\.?\d*|\.\d+", call.words[1]):
        return failure(f"sleep: invalid time interval '{' '.join(call.words[1:])}'")
    call.switch.wait(float(call.words[1]))
    return Result()


def _systemctl(call):
    switch, relay = call.switch, call.switch.relay
    verb, *units = [word.removesuffix(".service") for word in call.words[1:] if not word.startswith("-")] or [""]
    if verb == "is-active" and units:
        states = [
            relay.state if unit == "dhcp_relay" else "active" if switch.runs(unit) else "inactive" for unit in units
        ]
        output = "" if {"-q", "--quiet"} & set(call.words) else "".join(f"{state}\n" for state in states)
        return Result(0 if "active" in states else 3, output)
    if verb not in ("start", "stop", "restart", "reset-failed") or units != ["dhcp_relay"]:
        return failure("systemctl: the lab starts and stops only dhcp_relay")
    if not call.is_root:
        return failure(f"Failed to {verb} dhcp_relay.service: Access denied", 4)
    if verb == "reset-failed":
        relay.reset_failed()
    elif verb == "stop":
        relay.stop()
    elif not switch.runs("dhcp_relay"):
        return failure(f"Failed to {verb} dhcp_relay.service: Unit dhcp_relay.service is masked.")
    else:
        if verb == "restart":
            relay.stop()
        if not relay.start():
            return failure("Job for dhcp_relay.service failed because start of the service was attempted too often.")
    return Result()


def _vtysh(call):
    if not call.switch.runs("bgp"):
        return failure("Error response from daemon: Container bgp is not running")
    if set(call.words[1::2]) != {"-c"}:
        return failure("vtysh: the lab takes only -c")
    output = ""
    for command in call.words[2::2]:
        if command in ("show running-config", "show running-config bgpd"):
            output += frr.running_config(call.switch)
        elif command in ("show evpn vni json", "show evpn vni detail json"):
            output += frr.vnis(call.switch, in_detail="detail" in command)
        else:
            return Result(1, f"{output}% Unknown command: {command}\n")
    return Result(0, output)


PROGRAMS = {
    "cat": _cat,
    "config": config_cli.config,
    "id": _id,
    "lldpcli": lldp.lldp_client,
    "lldpctl": lldp.lldp_client,
    "redis-cli": db_clients.redis_cli,
    "sleep": _sleep,
    "sonic-cfggen": db_clients.sonic_cfggen,
    "sonic-db-cli": db_clients.sonic_db_cli,
    "systemctl": _systemctl,
    "true": lambda call: Result(),
    "vtysh": _vtysh,
}
