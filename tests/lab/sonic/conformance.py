"""Reads and restores a SONiC switch for the conformance checks."""

import json

from tests.lab.conformance import Port, Reading

_PAUSE = ["sleep", "2"]  # for the daemons, which must be done with each kind of row before the next


def _hash(fields):
    """A row's fields and values, as Redis holds them."""
    pairs = [
        (f"{name}@", ",".join(value)) if isinstance(value, list) else (name, value) for name, value in fields.items()
    ]
    return [word for pair in pairs or [("NULL", "NULL")] for word in pair]


def _redis(*words):
    return ["sonic-db-cli", "--", "CONFIG_DB", *words]


class SonicReading(Reading):
    """A port's VLANs and port-channel count only if the daemons have made them too."""

    def __init__(self, raw):
        super().__init__(raw)
        tables = json.loads(raw["configuration"]["tables"])
        self.rows = {(table, *key.split("|")): row for table, rows in tables.items() for key, row in rows.items()}
        self.made = set(raw["configuration"]["made"])
        self.vlans = {int(key[1].removeprefix("Vlan")) for key in self.rows if key[0] == "VLAN"}

    def knows(self, name):
        return ("PORT", name) in self.rows

    def channel(self, name):
        return next((key[1] for key in self.rows if key[0] == "PORTCHANNEL_MEMBER" and key[2] == name), None)

    def port(self, name):
        channel = self.channel(name)
        if channel and f"LAG_MEMBER_TABLE:{channel}:{name}" not in self.made:
            return Port(None)
        modes = {
            int(key[1].removeprefix("Vlan")): row.get("tagging_mode")
            for key, row in self.rows.items()
            if key[0] == "VLAN_MEMBER"
            and key[2] == (channel or name)
            and f"VLAN_MEMBER_TABLE:{key[1]}:{key[2]}" in self.made
        }
        untagged = next((vlan for vlan, mode in modes.items() if mode == "untagged"), None)
        return Port(untagged, frozenset(modes.keys() - {untagged}), channel)

    def _changed(self, before):
        return {key for key in self.rows.keys() | before.rows.keys() if self.rows.get(key) != before.rows.get(key)}

    def _ours(self, before):
        new_channels = {
            channel
            for name in self.ports
            if (channel := self.channel(name)) and ("PORTCHANNEL", channel) not in before.rows
        }
        names = {*self.ports, *new_channels}
        spare = {("VLAN", f"Vlan{vlan}") for vlan in self.spare_vlans}
        return {key for key in self._changed(before) if key in spare or names & set(key[1:])}

    def differences(self, before):
        return set(map("|".join, self._changed(before)))

    def strays(self, before):
        return set(map("|".join, self._changed(before) - self._ours(before)))

    def restoration(self, before):
        """Each step is a program's arguments."""
        if not (ours := sorted(self._ours(before))):
            return []
        going = [key for key in ours if key in self.rows and (key not in before.rows or len(key) > 2)]
        steps = []
        for keys in ([key for key in going if len(key) > 2], [key for key in going if len(key) == 2]):
            steps += [_redis("DEL", *map("|".join, keys)), _PAUSE] if keys else []
        for key in filter(before.rows.__contains__, ours):
            row, now = before.rows[key], {} if key in going else self.rows.get(key, {})
            added = now.keys() - row.keys()
            # A port keeps these when they are only deleted.
            defaults = {name: value for name, value in (("mtu", "9100"), ("admin_status", "down")) if name in added}
            steps.append(_redis("HSET", "|".join(key), *_hash(row | defaults)))
            steps += [_PAUSE] if defaults else []
            steps += (
                [_redis("HDEL", "|".join(key), *_hash({name: now[name] for name in sorted(added)})[::2])]
                if added
                else []
            )
        return [*steps, _PAUSE, ["sudo", "-n", "config", "save", "-y"]]
