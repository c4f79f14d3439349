"""What goes wrong in the inventory's VNIs, targets, VRFs and tenants. Each function draws a Mistake, or gives None."""

from dataclasses import replace

from tests.lab.leaves import ASN, OWN_L3_VNI, OWN_VNI, OWN_VRF
from tests.promise.evpn import BASE
from tests.promise.rules.overlay import ONE_TENANT
from tests.promise.servers import IDLE, SHARED_VLAN, TENANT_VLANS
from tests.promise.steps import life, mistakes
from tests.promise.world import API_VLANS, Mistake


def draw_any(story):
    return story.random.choices(list(_WEIGHTS), list(_WEIGHTS.values()))[0](story)


def _in_inventory(kind, description, edit):
    """`edit` is given the shared variables. An earlier mistake may have left nothing there for it to spoil."""

    def edit_variables(variables):
        try:
            edit(variables["all"])
        except (LookupError, TypeError, AttributeError):
            return

    return Mistake(kind, f"in the inventory, {description}", edit_variables=edit_variables)


def _entry(variables, network):
    return {each["name"]: each for each in variables["rackwire_networks"]}[network.as_entry()["name"]]


def _set_vni(variables, network, vni):
    if network.is_described:
        _entry(variables, network)["vni"] = vni
    else:
        variables["rackwire_vnis"][network.vlans[0]] = vni


def _two_tenants_networks(story):
    first = story.random.choice(story.world.networks)
    return first, story.random.choice([each for each in story.world.networks if each.tenant != first.tenant])


def _others_vnis(story, tenant):
    """Those of other tenants' networks and VRFs, and the network team's own."""
    world = story.world
    vnis = [network.vni for network in world.networks if network.tenant != tenant]
    return [*vnis, *(vni for name, vni in world.vrf_vnis.items() if name != tenant), OWN_VNI, OWN_L3_VNI]


def other_base(story):
    """A shift by 100 gives one tenant's VLANs the VNIs of the next."""
    base = story.random.choice([BASE + 100, BASE - 100, BASE + 2, 2 * BASE, 3 * BASE])
    return _in_inventory("other base", f"the base is {base}", lambda each: each.update(rackwire_vni_base=base))


def base_of_one_leaf(story):
    leaf, base = story.random.choice(list(story.world.leaves)), story.random.choice([BASE + 100, BASE - 100, 3 * BASE])

    def edit(variables):
        variables[leaf]["rackwire_vni_base"] = base

    return Mistake("base of one leaf", f"in the inventory, {leaf} has the base {base}", edit_variables=edit)


def variables_missing(story):
    names = [["vni_base", "vnis"], ["vni_base", "vnis"], ["tenants"], ["route_target"], ["switch_pairs"]]
    return mistakes.without_variables(
        story.random.choice([*names, ["vni_base", "vnis", "tenants", "networks", "profiles"]])
    )


def other_vni(story):
    network = story.random.choice(story.world.networks)
    nothing = None if network.is_described else "none"
    vni = story.random.choice([network.vni + 5000, nothing, story.random.choice(_others_vnis(story, network.tenant))])
    return with_vni(network, vni)


def with_keys(network, **keys):
    description = f"the network of VNI {network.vni} has {keys}"
    return _in_inventory("other keys", description, lambda each: _entry(each, network).update(keys))


def with_vni(network, vni):
    return _in_inventory("other VNI", f"VNI {network.vni} is {vni}", lambda each: _set_vni(each, network, vni))


def vnis_swapped(story):
    first, second = _two_tenants_networks(story)

    def edit(variables):
        _set_vni(variables, first, second.vni)
        _set_vni(variables, second, first.vni)

    return _in_inventory("VNIs swapped", f"VNIs {first.vni} and {second.vni} are swapped", edit)


def vni_for_all(story):
    """A network that every tenant may use gets the VNI of one of them."""
    vlan = story.random.choice([SHARED_VLAN, IDLE, *API_VLANS])
    return with_vlans_vni(vlan, story.random.choice(story.world.networks).vni)


def with_vlans_vni(vlan, vni):
    return _in_inventory(
        "VNI for all", f"VLAN {vlan} has VNI {vni}", lambda each: each["rackwire_vnis"].update({vlan: vni})
    )


def other_pattern(story):
    pattern = story.random.choice(["64999:{vni}", "{vni}:1"])
    return _in_inventory(
        "other pattern", f"the targets are {pattern}", lambda each: each.update(rackwire_route_target=pattern)
    )


def other_target(story):
    """For a network or for a VRF. It may be that of another tenant's."""
    random, world = story.random, story.world
    network = random.choice([each for each in world.networks if each.is_described and each.tenant in world.vrf_vnis])
    is_for_vrf = story.chance(0.6)
    vrfs = [vni for name, vni in world.vrf_vnis.items() if name != network.tenant]
    target = f"{ASN}:{random.choice([7, random.choice(_others_vnis(story, network.tenant)), *vrfs * 2])}"

    def edit(variables):
        owner = variables["rackwire_tenants"][network.tenant]["vrf"] if is_for_vrf else _entry(variables, network)
        owner["route_target"] = target

    subject = f"the VRF of {network.tenant}" if is_for_vrf else f"VNI {network.vni}"
    return _in_inventory("other target", f"{subject} has the target {target}", edit)


def other_vrf(story):
    """Another VNI, another name, or none at all."""
    random, world = story.random, story.world
    tenant = random.choice(list(world.vrf_vnis))
    vni = random.choice([world.vrf_vnis[tenant] + 100, random.choice(_others_vnis(story, tenant))])
    name = random.choice([f"{tenant}-new", OWN_VRF, *(each for each in TENANT_VLANS if each != tenant)])
    vrf = random.choice(
        [{"vni": vni}, {"vni": vni}, {"vni": world.vrf_vnis[tenant], "name": name}, {"vni": vni, "name": name}, None]
    )

    def reset_renamed():
        """No run renames a VRF that keeps its VNI, so the network team resets a leaf that first got it by that name."""
        for leaf in world.leaves.values():
            if (view := leaf.switch.overlay().vrfs.get(name)) and view.vni == world.vrf_vnis[tenant]:
                life.replace_switch(story, leaf)

    return replace(with_vrf(tenant, vrf), mend=reset_renamed if vrf and "name" in vrf else None)


def with_vrf(tenant, vrf):
    return _in_inventory(
        "other VRF", f"the VRF of {tenant} is {vrf}", lambda each: each["rackwire_tenants"][tenant].update(vrf=vrf)
    )


def vrf_vni_taken(taker, tenant, vni):
    def edit(variables):
        variables["rackwire_tenants"][taker]["vrf"] = {"vni": vni}
        variables["rackwire_tenants"][tenant]["vrf"] = {"vni": vni + 100}

    return _in_inventory("other VRF", f"the VRF of {taker} has VNI {vni}, and that of {tenant} {vni + 100}", edit)


def tenants_swapped(story):
    """Two tenants have each other's VRF, lessees or VLANs; with their networks, the inventory is valid again."""
    first, second = story.random.sample(story.world.listed, 2)
    key = story.random.choice(["vrf", "vrf", "lessees", "vlans", "vlans"])
    with_networks = key == "vlans" and story.chance(0.8)

    def edit(variables):
        one, other = (variables["rackwire_tenants"][name] for name in (first, second))
        one[key], other[key] = other.get(key), one.get(key)
        for network in variables["rackwire_networks"] if with_networks else ():
            if network.get("tenant") in (first, second):
                network["tenant"] = first if network["tenant"] == second else second

    return _in_inventory(f"{key} swapped", f"{first} and {second} have each other's {key}", edit)


def network_given_away(story):
    """One network goes to another tenant, and so into its VRF, with its VLANs."""
    world = story.world
    networks = [each for each in world.networks if each.is_described and len(set(each.vlans)) == 1]
    if not networks:
        return None
    network = story.random.choice(networks)
    return given_to(network, story.random.choice([name for name in world.listed if name != network.tenant]))


def given_to(network, taker):
    def edit(variables):
        variables["rackwire_tenants"][network.tenant]["vlans"].remove(network.vlans[0])
        variables["rackwire_tenants"][taker]["vlans"].append(network.vlans[0])
        entry = _entry(variables, network)
        entry["tenant"] = taker
        entry["subnets"][0].update(cidr="10.0.9.0/24", gateway_ip="10.0.9.1")

    return _in_inventory("network given away", f"VNI {network.vni} and its VLAN are those of {taker}", edit)


def lessee_moved(story):
    first, second = story.random.sample(story.world.listed, 2)

    def edit(variables):
        variables["rackwire_tenants"][first]["lessees"] = ["nobody"]
        variables["rackwire_tenants"][second]["lessees"].append(first)

    return _in_inventory(ONE_TENANT, f"{first} is a lessee of {second}", edit)


def pruning_toggled(story):
    prunes = not story.world.prunes_vlans
    return _in_inventory("pruning", f"pruning is {prunes}", lambda each: each.update(rackwire_prune_vlans=prunes))


_WEIGHTS = {
    other_base: 3,
    base_of_one_leaf: 2,
    variables_missing: 3,
    other_vni: 3,
    vnis_swapped: 3,
    vni_for_all: 2,
    other_pattern: 1,
    other_target: 4,
    other_vrf: 4,
    tenants_swapped: 4,
    network_given_away: 2,
    lessee_moved: 1,
    pruning_toggled: 1,
}
