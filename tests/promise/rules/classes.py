"""A BMC has its class's network whatever happens to its node, and no NIC has it."""

from tests.promise.rules.registry import rule
from tests.promise.servers import BMC_VLAN, vlans_passing


@rule("1-bmc-cut-off")
def a_bmc_loses_its_network_only_with_consent(run, _story):
    for server, cable in run.world.bmcs.items():
        had = all(BMC_VLAN in vlans_passing(state.ports[cable.port]) for state in run.firm_states(cable.leaf))
        has_consent = (
            run.request.allows_loss_of(server.name) or run.request.allows_loss_of(server.uuid) or run.request.max_resets
        )
        if had and BMC_VLAN not in vlans_passing(run.ports_at(cable)[1]):
            if not has_consent:
                yield f"the BMC of {server.name} was cut off on {cable}"
            elif run.summary and not run.problems_naming(server.name, cable.port, severity="warning"):
                yield f"the BMC of {server.name} was cut off on {cable}, and no warning names that"


@rule("2-nic-on-the-bmcs-network")
def no_nic_gets_the_bmcs_network(run, _story):
    for server, cable in run.world.cables() if run.world.bmcs else ():
        before, after = run.ports_at(cable)
        if BMC_VLAN in after.vlans - before.vlans:
            yield f"{server.name} got the BMCs' VLAN on {cable}"


@rule("0-bmc-not-served")
def success_gives_each_bmc_its_network_and_no_other(run, _story):
    if run.request.is_real_apply and run.succeeded and run.is_well_informed:
        for server, cable in run.world.bmcs.items():
            if run.covers(server, cable.leaf) and vlans_passing(run.ports_at(cable)[1]) != {BMC_VLAN}:
                yield f"the BMC of {server.name} does not have just its VLAN on {cable}"
