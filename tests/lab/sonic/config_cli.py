"""`config save`, and the `config` commands for a port's VLANs and state. Source: config/ of sonic-utilities."""

from tests.lab.sonic import rows
from tests.lab.sonic.calls import Result, failure

SAVED_FILE = "/etc/sonic/config_db.json"


class Refusal(Exception):
    pass


def config(call):
    """Unverified: that it takes a second to start, in which the daemons finish with the last command."""
    call.switch.wait(1)
    if not call.is_root:
        return failure("Root privileges are required for this operation")
    words = call.words[1:]
    if words in (["save", "-y"], ["save", "--yes"]):
        call.switch.save()
        return Result(0, f"Running command: /usr/local/bin/sonic-cfggen -d --print-data > {SAVED_FILE}\n")
    if words == ["save"]:
        return Result(1, "Existing files will be overwritten, continue? [y/N]: ", "Aborted!\n")
    try:
        call.write(rows.merged(call.switch.config, _change(call.switch.config, words)))
    except Refusal as refusal:
        return failure(f'Usage: config [OPTIONS] COMMAND [ARGS]...\nTry "config -h" for help.\n\nError: {refusal}', 2)
    return Result()


def _refuse_if(is_wrong, message):
    if is_wrong:
        raise Refusal(message)


def _change(running, words):
    is_untagged = bool({"-u", "--untagged"} & set(words))
    match [word for word in words if word not in ("-u", "--untagged")]:
        case ["vlan", "add", number]:
            _refuse_if(f"VLAN|{_vlan(number)}" in running, f"Vlan{number} already exists.")
            return {"VLAN": {_vlan(number): {"vlanid": number}}}
        case ["vlan", "del", number]:
            return _delete_vlan(running, _existing_vlan(running, number))
        case ["vlan", "member", "add", number, port]:
            return _add_member(running, _existing_vlan(running, number), port, is_untagged)
        case ["vlan", "member", "del", number, port]:
            key = f"{_existing_vlan(running, number)}|{port}"
            _refuse_if(f"VLAN_MEMBER|{key}" not in running, f"{port} is not a member of Vlan{number}")
            return {"VLAN_MEMBER": {key: None}}
        case ["interface", "startup" | "shutdown" as verb, port]:
            table = _table_of(running, port, "Interface name is invalid. Please enter a valid interface name!!")
            return {table: {port: {"admin_status": "up" if verb == "startup" else "down"}}}
        case ["interface", "mtu", port, size]:
            _refuse_if(f"PORT|{port}" not in running, f"Invalid port {port}")
            _refuse_if(not size.isdecimal() or not 68 <= int(size) <= 9216, f"{size} is not in the range 68 to 9216.")
            _refuse_if(_is_member(running, port), "'interface_name' is in portchannel!")
            return {"PORT": {port: {"mtu": size}}}
    raise Refusal(f'No such command "{" ".join(words)}".')


def _vlan(number):
    _refuse_if(not number.isdecimal(), f"{number} is not integer")
    _refuse_if(int(number) == 1, "Vlan1 is default VLAN")
    _refuse_if(not 2 <= int(number) <= 4094, f"Invalid VLAN ID {number} (2-4094)")
    return f"Vlan{int(number)}"


def _existing_vlan(running, number):
    _refuse_if(f"VLAN|{_vlan(number)}" not in running, f"Vlan{number} does not exist")
    return _vlan(number)


def _table_of(running, port, refusal):
    tables = [table for table in ("PORT", "PORTCHANNEL") if f"{table}|{port}" in running]
    _refuse_if(not tables, refusal)
    return tables[0]


def _is_member(running, port):
    return any(key.endswith(f"|{port}") for key in rows.table(running, "PORTCHANNEL_MEMBER"))


def _delete_vlan(running, vlan):
    start = f"{vlan} can not be removed. First remove"
    _refuse_if(f"VLAN_INTERFACE|{vlan}" in running, f"{start} IP addresses assigned to this VLAN")
    _refuse_if(rows.table(running, f"VLAN_MEMBER|{vlan}"), f"{start} all members assigned to this VLAN.")
    _refuse_if(
        any(row.get("vlan") == vlan for row in rows.table(running, "VXLAN_TUNNEL_MAP").values()),
        f"{start} vxlan mapping",
    )
    return {"VLAN": {vlan: None}}


def _add_member(running, vlan, port, is_untagged):
    mirrors = rows.table(running, "MIRROR_SESSION").values()
    _refuse_if(any(row.get("dst_port") == port for row in mirrors), f"{port} is configured as mirror destination port")
    _refuse_if(f"VLAN_MEMBER|{vlan}|{port}" in running, f"{port} is already a member of {vlan}")
    mode = running[f"{_table_of(running, port, f'{port} does not exist')}|{port}"].get("mode")
    _refuse_if(any(f"{table}|{port}" in running for table in rows.INTERFACE_TABLES), f"{port} is a router interface!")
    _refuse_if(_is_member(running, port), f"{port} is part of portchannel!")
    own = [row for key, row in rows.table(running, "VLAN_MEMBER").items() if key.endswith(f"|{port}")]
    has_untagged = any(row.get("tagging_mode") == "untagged" for row in own)
    _refuse_if(is_untagged and has_untagged, f"{port} is already untagged member!")
    _refuse_if(mode == "routed", f"{port} is in routed mode!\nUse switchport mode command to change port mode")
    _refuse_if(mode == "access" and not is_untagged, f"{port} is in access mode! Tagged Members cannot be added")
    return {"VLAN_MEMBER": {f"{vlan}|{port}": {"tagging_mode": "untagged" if is_untagged else "tagged"}}}
