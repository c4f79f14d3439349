"""The `key=value` words of a marker that this release knows. Later releases must read each.

`make generate` writes docs/reference/markers.md from this, so links start at the repository's root.
"""

from dataclasses import dataclass

from .deployment import DEPLOYMENT_WORD, FORMER_TENANT_WORD, TENANT_WORD
from .phase import Phase

CHANGE_ID = "[0-9a-f]{12}"


@dataclass(frozen=True)
class Word:
    pattern: str  # of its value. One with any other value counts as unknown
    form: str  # that value, for people
    meaning: str


WORDS = {
    "mtu": Word("[0-9]{1,5}", "N", "The MTU that it had before we set one, and will get back. 0 is the default."),
    "phase": Word("|".join(Phase), "PHASE", "The node's phase, unless that was idle or tenant."),
    "undo": Word(
        f"{CHANGE_ID}/[0-9]{{1,12}}",
        "ID/TIME",
        "That change was undone here, so no run makes it again until the node's provision state is newer than "
        "`TIME`, the change's, in seconds.",
    ),
    "hold": Word("node", "node", "The quarantine is for the whole node."),
    "staged": Word("[0-9a-f]{1,9}", "TIME", "When `rackwire_phase` put the port here, in seconds, in hex."),
    "tenant": Word(
        TENANT_WORD,
        "NAME",
        "The node's tenant. A name with unusual characters, or more than 13, is its first four, `~` and a checksum.",
    ),
    "deploy": Word(
        DEPLOYMENT_WORD,
        "NODE/TIME/INSTANCE",
        "A checksum of the node's UUID; its `provision_updated_at`, in milliseconds, in hex; and a checksum of any "
        "`instance_uuid`. With `+` after `TIME`, it was on its way to `active` or `rescue`, so a state that begins "
        "within the hour is the same deployment's. Runs keep the word current.",
    ),
    "was": Word(
        FORMER_TENANT_WORD,
        "NAME:VLANS",
        "That tenant was the last to have those VLANs here. A list of over 24 characters has its narrowest gaps "
        "filled.",
    ),
    "next": Word(
        TENANT_WORD,
        "NAME",
        "A run, since killed, had begun to give the port to that tenant, or with `~` to none. Only the VLANs in "
        "`was=` are still the former tenant's.",
    ),
    "tags": Word("ours", "ours", "Its [translation of tags](docs/tags.md) is ours."),
    "with": Word("ports", "ports", "An anycast gateway, which goes with its VLAN's last port."),
    "vlan": Word("[0-9]{1,4}", "N", "The VLAN that we made for this VRF's VNI."),
    "layer": Word("3", "3", "We made it a [rail](docs/rails.md)."),
    "class": Word(TENANT_WORD, "NAME", "Its [class](docs/classes.md), spelt like a tenant."),
    "network": Word(
        "class",
        "class",
        "It is [fixed](docs/classes.md#fixed-ports). This counts only on a `port` with `class=`, and without "
        "`phase=`, `tenant=` or `deploy=`.",
    ),
    "rev": Word(
        "[0-9a-f]{1,9}",
        "N",
        "With [a fragment](docs/ownership.md#a-stale-fragment), the revision of its last change, in hex: the time in "
        "seconds, or one more than the switch's highest. A port's first marker has none, unless it is a quarantine's, "
        "which gets one at the latest from the next run. A change that leaves no marker raises another port's.",
    ),
}
