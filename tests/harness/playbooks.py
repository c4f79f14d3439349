"""The function that runs each playbook without Ansible."""

from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic import session
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs import (
    apply,
    calls,
    check,
    history,
    importing,
    nodes,
    operations,
    render,
    site,
    undo,
    update_ironic,
    update_netbox,
    verify,
)

PLAYBOOKS = {
    function.__name__: function
    for function in (
        apply.apply_switches,
        calls.answer_calls,
        check.check_switches,
        history.history,
        importing.import_switches,
        nodes.apply_nodes,
        operations.change_ports,
        operations.lift_quarantine,
        operations.quarantine,
        render.render,
        site.site,
        undo.undo,
        update_ironic.update_ironic,
        update_netbox.update_netbox,
        verify.verify,
    )
}


@contextmanager
def as_only_cloud(cloud):
    """Meanwhile, clouds.yaml has this cloud under every name."""
    with patch.object(session, "OpenStackConfig", lambda: SimpleNamespace(get_one=lambda *_, **__: cloud)):
        yield
