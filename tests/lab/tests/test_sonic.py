"""The simulated SONiC's programs, its shared Redis, its captures and its audit."""

import asyncio
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import asyncssh
import pytest

from tests.lab.conformance import Port
from tests.lab.sonic import audit, redis_server
from tests.lab.sonic.profile import CAPTURES
from tests.lab.sonic.text import set_row
from tests.lab.ssh import PASSWORD, USER, serving
from tests.lab.switch import Fault, Hangup, Neighbour
from tests.lab.tests.sonic import SONIC, ask, at_once, row, run, write, write_and_wait

PORT = "Ethernet1"
SHUT = f"HSET PORT|{PORT} admin_status down"


@pytest.fixture
def switch():
    return SONIC.switch(config=SONIC.vlans(200) + SONIC.access_port(PORT, 100))


def printed(switch):
    return json.loads(run(switch, "sonic-cfggen", "-d", "--print-data").output)


def test_names_count_lanes_and_lldp_sends_the_alias():
    switch = SONIC.switch()
    assert printed(switch)["PORT"]["Ethernet52"]["lanes"] == "52,53,54,55"
    assert SONIC.lldp_port_id(switch, "Ethernet52") == "etp50" and switch.ports()[PORT].routed


def test_switches_that_share_a_redis_share_no_key(switch):
    other = SONIC.switch()
    write(switch, SHUT)
    ask(switch, "STATE_DB", "SET", "lock", "ours")
    assert ask(other, "CONFIG_DB", "HGET", f"PORT|{PORT}", "admin_status") == "up"
    assert ask(other, "CONFIG_DB", "EVAL", "redis.call('SELECT', 6) return redis.call('GET', 'lock')", "0") == ""
    assert ask(other, "CONFIG_DB", "FLUSHDB") == "True" and printed(other) == {}
    assert ask(switch, "CONFIG_DB", "EVAL", "redis.call('SELECT', 6) return redis.call('GET', 'lock')", "0") == "ours"
    assert ask(switch, "CONFIG_DB", "HGET", f"PORT|{PORT}", "admin_status") == "down"


def test_a_key_expires_by_the_switchs_clock(switch):
    assert [ask(switch, "STATE_DB", "SET", "lock", "1", "NX", "EX", "600") for _ in range(2)] == ["True", ""]
    switch.wait(601)
    assert ask(switch, "STATE_DB", "EXISTS", "lock") == "0"


def test_a_script_that_fails_keeps_what_it_has_written(switch):
    code, _, errors = run(switch, *at_once(SHUT, "NONSENSE"))
    assert "NONSENSE" in errors.partition(", reason: ")[0]
    assert code == 1 and "Unknown Redis command" in errors and printed(switch)["PORT"][PORT]["admin_status"] == "down"


def test_sonic_db_cli_prints_as_python_would_and_takes_any_dash_for_an_option(switch):
    assert ask(switch, "CONFIG_DB", "HGETALL", "VLAN|Vlan100") == "{'vlanid': '100'}"
    describe = "CONFIG_DB", "HSET", f"PORT|{PORT}", "description", "-- spare"
    assert [run(switch, "sonic-db-cli", *first, *describe).code for first in ([], ["--"])] == [255, 0]


@pytest.mark.parametrize("options", [[], ["--json"]], ids=["raw", "json"])
@pytest.mark.parametrize("command", [["HGETALL", "VLAN|Vlan100"], ["GET", "none"], ["KEYS", "none"], ["GET"]], ids=str)
def test_redis_cli_prints_what_the_real_one_does(switch, options, command):
    arguments = "-n", "4", *options, *command
    ours = run(switch, "redis-cli", *arguments)
    real = ["redis-cli", "-s", redis_server.shared().folder / "socket", *arguments]
    finished = subprocess.run(real, capture_output=True, text=True, check=False)
    assert ours == (finished.returncode, finished.stdout, finished.stderr)


def test_redis_cli_takes_a_long_argument_only_from_its_input(switch):
    count, long = ("redis-cli", "EVAL", "return #ARGV[1]", "0"), "x" * 140_000
    assert "Argument list too long" in run(switch, *count, long).errors
    assert run(switch, count[0], "-x", *count[1:], stdin=long).output == "140000\n"


def test_sonic_cfggen_merges_fields_and_deletes_a_null_row_or_table(switch):
    change = {"PORT": {PORT: {"mtu": 1500}}, "VLAN": {"Vlan200": None}, "INTERFACE": None, "FEATURE": {}}
    assert run(switch, "sonic-cfggen", "-j", "/dev/stdin", "--write-to-db", stdin=json.dumps(change)).code == 0
    tables = printed(switch)
    assert {"mtu": "1500", "alias": "etp2"}.items() <= tables["PORT"][PORT].items()
    assert list(tables["VLAN"]) == ["Vlan100"] and "INTERFACE" not in tables and "FEATURE" in tables


def test_only_root_saves_and_only_what_is_saved_outlasts_a_reboot(switch):
    write_and_wait(switch, SHUT)
    assert run(switch, "config", "save", "-y").code == 1
    switch.reboot()
    assert switch.ports()[PORT].enabled
    write(switch, SHUT)
    assert run(switch, "sudo", "-n", "config", "save", "-y").code == 0 and switch.saves == 1
    assert json.loads(run(switch, "cat", "/etc/sonic/config_db.json").output) == printed(switch)
    switch.reboot()
    assert not switch.ports()[PORT].enabled


def test_the_config_command_moves_a_port_and_refuses_what_the_real_one_does(switch):
    def config(words):
        return run(switch, "sudo", "config", *words.split()).errors

    assert "already untagged member" in config(f"vlan member add -u 200 {PORT}")
    assert "is a router interface" in config("vlan member add 200 Ethernet2")
    for words in ("vlan add 300", f"vlan member del 100 {PORT}", f"vlan member add -u 300 {PORT}"):
        assert config(words) == ""
    switch.wait(1)
    assert switch.ports()[PORT].untagged == 300


def test_lldps_json_has_a_list_only_for_several_neighbours(switch):
    def heard():
        return json.loads(run(switch, "lldpctl", "-f", "json").output)["lldp"]

    assert heard() == {}
    switch.neighbours[PORT] = Neighbour("02:00:00:00:00:01", "eno1", "web-01")
    assert heard()["interface"][PORT]["chassis"]["web-01"]["capability"] == {"type": "Station", "enabled": True}
    switch.neighbours["Ethernet2"] = Neighbour("02:00:00:00:00:02", "eno1")
    assert heard()["interface"][1]["Ethernet2"]["chassis"]["id"] == {"type": "mac", "value": "02:00:00:00:00:02"}


def test_a_learned_mac_is_in_state_db(switch):
    switch.learned_macs["02:00:00:00:00:0a"] = PORT
    assert row(switch, 6, "FDB_TABLE|Vlan100:02:00:00:00:00:0a") == {"port": PORT, "type": "dynamic"}


@pytest.mark.parametrize(("kind", "code"), [("reject", 1), ("ignore", 0)])
def test_a_fault_strikes_a_write_and_no_read(switch, kind, code):
    switch.fault, before = Fault(kind, 0), switch.running_config()
    ask(switch, "CONFIG_DB", "EVAL", "return redis.call('KEYS', '*')", "0")
    assert run(switch, *at_once(SHUT)).code == code and switch.running_config() == before
    assert ask(switch, "CONFIG_DB", "HGET", f"PORT|{PORT}", "admin_status") == "up"
    assert list(map(SONIC.only_reads, switch.log)) == [True, False, True]


def test_a_dropped_write_takes_effect(switch):
    switch.fault = Fault("drop", 0)
    with pytest.raises(Hangup):
        write(switch, SHUT)
    assert not switch.ports()[PORT].enabled


def test_what_is_unauthorized_or_unknown_does_not_run(switch):
    switch.unauthorized = {"config save"}
    assert run(switch, "sudo", "config", "save", "-y").code == 1 and switch.saves == 0
    assert run(switch, "python3").code == 127


def test_ansible_reaches_it_over_ssh_with_and_without_become(project):
    switch = project.add_switch("tor-1", SONIC, "00:1b:54:aa:00:01")
    text = "it's $HOME; `x` é"
    describe = shlex.join(["sonic-db-cli", "CONFIG_DB", "HSET", f"PORT|{PORT}", "description", text])
    tasks = [{"ansible.builtin.raw": describe}, {"ansible.builtin.raw": "config save -y", "become": True}]
    result = project.run([{"hosts": "switches", "gather_facts": False, "tasks": tasks}])
    assert result.code == 0, result.output
    assert switch.ports()[PORT].description == text and switch.saves == 1


def test_over_ssh_input_is_read_only_after_the_sign_that_ansible_waits_for(switch):
    inner = "echo BECOME-SUCCESS-abc ; redis-cli -n 4 -x HSET 'PORT|Ethernet1' description"
    line = shlex.join(["/bin/sh", "-c", f"sudo -H -S -n  -u root /bin/sh -c {shlex.quote(inner)} && sleep 0"])

    async def talk(port):
        login = {"username": USER, "password": PASSWORD, "known_hosts": None, "client_keys": None, "config": None}
        async with asyncssh.connect("127.0.0.1", port, **login) as connection:
            process = await connection.create_process(line)
            assert await process.stdout.readline() == "BECOME-SUCCESS-abc\n"
            process.stdin.write("from the input")
            process.stdin.write_eof()
            return (await process.wait()).exit_status, (await connection.run("cat $HOME")).exit_status

    with serving(switch) as port:
        assert asyncio.run(talk(port)) == (0, 2)
    assert switch.ports()[PORT].description == "from the input"


@pytest.mark.slow
def test_redis_ends_with_a_process_that_is_killed():
    script = "from tests.lab.sonic import redis_server as r; s = r.shared(); print(s.folder, flush=True); input()"
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": Path(__file__).parents[3]}
    with subprocess.Popen([sys.executable, "-c", script], **options) as child:
        listening = ["redis-cli", "-s", Path(child.stdout.readline().strip(), "socket"), "PSUBSCRIBE", "none"]
        with subprocess.Popen(listening, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as client:
            assert client.stdout.readline() == "psubscribe\n"
            child.kill()
            assert "Server closed the connection" in client.communicate(timeout=60)[1]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_has_its_own_copy(switch):
    assert ask(switch, "CONFIG_DB", "HGET", f"PORT|{PORT}", "admin_status") == "up"
    if not (child := os.fork()):
        try:
            write_and_wait(switch, SHUT)
        finally:
            os._exit(switch.ports()[PORT].enabled)
    assert os.waitpid(child, 0)[1] == 0 and ask(switch, "CONFIG_DB", "HGET", f"PORT|{PORT}", "admin_status") == "up"


@pytest.mark.parametrize("name", CAPTURES)
def test_a_capture_is_a_switch_that_prints_it_again(samples, name):
    switch = SONIC.captured_switch(samples / "sonic" / name)
    tables = json.loads((samples / "sonic" / name).read_text())
    assert printed(switch) == {table: rows for table, rows in tables.items() if rows} and switch.crashes == []
    for key in tables["VLAN_MEMBER"]:
        vlan, port = key.split("|")
        assert f"Vlan{switch.ports()[port].untagged}" == vlan


def test_an_enterprise_switch_has_the_marks_of_its_capture():
    switch = SONIC.switch(config=SONIC.access_port(PORT, 100), is_enterprise=True)
    assert printed(switch)["VLAN"]["Vlan100"]["members"] == [PORT]
    assert "Enterprise" in run(switch, "cat", "/etc/sonic/sonic_version.yml").output


def test_a_reading_restores_what_the_conformance_checks_change():
    def reading():
        found = {
            "tables": json.dumps(printed(switch)),
            "made": ask(switch, "APPL_DB", "KEYS", "*_MEMBER_TABLE:*").split(),
        }
        raw = {
            "host": "tor-1",
            "ports": [PORT, "Ethernet2"],
            "vlans": [100, 200],
            "switch_id": "",
            "configuration": found,
        }
        return SONIC.reading(raw)

    switch = SONIC.switch(preset="bare")
    before, ports = reading(), switch.ports()
    switch.configure(SONIC.lacp_channel(1, [PORT, "Ethernet2"], 100, 200) + SONIC.described(PORT, "ours"))
    assert reading().port(PORT) == Port(100, frozenset({200}), "PortChannel1") and not reading().strays(before)
    for step in reading().restoration(before):
        assert run(switch, *step).code == 0
    assert (reading().differences(before), switch.ports(), switch.crashes) == (set(), ports, [])
    switch.configure(SONIC.shut("Ethernet3"))
    assert reading().strays(before) == {"PORT|Ethernet3"}


@pytest.mark.parametrize(
    "mistake",
    [
        set_row(f"VLAN_MEMBER|Vlan200|{PORT}", tagging_mode="untagged"),
        set_row(f"VLAN_MEMBER|Vlan300|{PORT}", tagging_mode="tagged"),
        set_row(f"INTERFACE|{PORT}"),
        SONIC.lacp_channel(1, [], 100) + set_row(f"PORTCHANNEL_MEMBER|PortChannel1|{PORT}"),
        set_row("MIRROR_SESSION|tap", type="SPAN", dst_port=PORT),
        set_row("PORTCHANNEL|PortChannel1", mtu=9100),
        set_row(f"PORT|{PORT}", colour="red"),
        set_row(f"PORT|{PORT}", description="x" * 256),
        set_row("VLAN_INTERFACE|Vlan100|10.0.0.1/24"),
        set_row("VLAN_INTERFACE|Vlan100", vrf_name="Vrfred"),
        set_row("MCLAG_DOMAIN|1") + set_row("MCLAG_DOMAIN|2"),
    ],
    ids=lambda mistake: mistake[-70:].strip(),
)
def test_the_audit_fails_for_what_the_models_refuse(mistake):
    if not audit.models_folder():
        pytest.skip(audit.UNAVAILABLE)
    with pytest.raises(AssertionError, match=r"yanglint refuses what .*test_the_audit_fails"), audit.audited():
        SONIC.switch(config=SONIC.vlans(200) + SONIC.access_port(PORT, 100) + mistake)
