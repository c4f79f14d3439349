---
# `make generate` writes the options, from plugins/plugin_utils/base/variable_table.py. Edit the rest here.
# Surveys send strings, so each type is raw, and the modules validate the values.
argument_specs:
  main:
    short_description: Make the switches match Ironic
    description: These are the variables of a run. docs/reference/variables.md has those of Ironic, the
      fabric and each switch.
    options:
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
      rackwire_phase:
        description: The phase for the nodes in rackwire_nodes, whatever their state. One of C(inspection),
          C(provisioning), C(cleaning), C(rescuing), C(servicing), C(tenant), C(idle).
        type: raw
      rackwire_adopt:
        description: Whether ports that someone else configured may be changed, or the nodes whose ports
          may. The default is C(false).
        type: raw
      rackwire_allow_loss:
        description: Whether running servers may lose a network, or the nodes that may. The default is
          C(false).
        type: raw
      rackwire_max_resets:
        description: How many other losses a run may cause on one switch. Without it, there may be none,
          except by an edit through Ironic's driver.
        type: raw
      rackwire_approved_plan:
        description: Digests from a run in check mode. A switch with any other plan is refused.
        type: raw
      rackwire_fragment_dir:
        description: A folder on the controller, in which runs keep all that is ours on each switch, for
          another tool.
        type: raw
      rackwire_ticket:
        description: Why you make this change, for the journal or NetBox's changelog.
        type: raw
  operations:
    short_description: Carry out single operations
    description: The operations are described in docs/operations.md.
    options:
      rackwire_operations:
        description: The single operations for change_ports.
        type: raw
        required: true
      rackwire_adopt:
        description: Whether ports that someone else configured may be changed, or the nodes whose ports
          may. The default is C(false).
        type: raw
      rackwire_allow_loss:
        description: Whether running servers may lose a network, or the nodes that may. The default is
          C(false).
        type: raw
      rackwire_max_resets:
        description: How many other losses a run may cause on one switch. Without it, there may be none,
          except by an edit through Ironic's driver.
        type: raw
      rackwire_approved_plan:
        description: Digests from a run in check mode. A switch with any other plan is refused.
        type: raw
      rackwire_fragment_dir:
        description: A folder on the controller, in which runs keep all that is ours on each switch, for
          another tool.
        type: raw
      rackwire_ticket:
        description: Why you make this change, for the journal or NetBox's changelog.
        type: raw
  quarantine:
    short_description: Shut all the ports of some nodes
    description: The quarantine is recorded in the ports' markers and, if it answers, in Ironic.
    options:
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
        required: true
      rackwire_adopt:
        description: Whether ports that someone else configured may be changed, or the nodes whose ports
          may. The default is C(false).
        type: raw
      rackwire_approved_plan:
        description: Digests from a run in check mode. A switch with any other plan is refused.
        type: raw
      rackwire_fragment_dir:
        description: A folder on the controller, in which runs keep all that is ours on each switch, for
          another tool.
        type: raw
      rackwire_ticket:
        description: Why you make this change, for the journal or NetBox's changelog.
        type: raw
  lift_quarantine:
    short_description: Bring quarantined nodes back
    description: Brings their ports up, and removes the records of the quarantine.
    options:
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
        required: true
      rackwire_approved_plan:
        description: Digests from a run in check mode. A switch with any other plan is refused.
        type: raw
      rackwire_fragment_dir:
        description: A folder on the controller, in which runs keep all that is ours on each switch, for
          another tool.
        type: raw
      rackwire_ticket:
        description: Why you make this change, for the journal or NetBox's changelog.
        type: raw
  undo:
    short_description: Take a change back
    description: docs/history.md says what is restored, and what is refused.
    options:
      rackwire_undo:
        description: The ID of the change to take back, or last.
        type: raw
        required: true
      rackwire_allow_loss:
        description: Whether running servers may lose a network, or the nodes that may. The default is
          C(false).
        type: raw
      rackwire_max_resets:
        description: How many other losses a run may cause on one switch. Without it, there may be none,
          except by an edit through Ironic's driver.
        type: raw
      rackwire_approved_plan:
        description: Digests from a run in check mode. A switch with any other plan is refused.
        type: raw
      rackwire_fragment_dir:
        description: A folder on the controller, in which runs keep all that is ours on each switch, for
          another tool.
        type: raw
      rackwire_ticket:
        description: Why you make this change, for the journal or NetBox's changelog.
        type: raw
      rackwire_changes:
        description: The change's records, where the journal does not have them.
        type: raw
  history:
    short_description: Say who changed what, from the journal
    description: It contacts no switch.
    options:
      rackwire_nodes:
        description: Only these nodes, by name or UUID.
        type: raw
      rackwire_ports:
        description: Only changes of these ports, as names, globs or ranges.
        type: raw
      rackwire_since:
        description: The first day of the history, as 2026-03-31, in UTC.
        type: raw
      rackwire_until:
        description: The last day of the history.
        type: raw
  check:
    short_description: Try every read on the switches, and say what would not work
    description: It needs no Ironic, and changes no switch. See docs/check.md.
    options:
      rackwire_capture_dir:
        description: A folder on the controller, in which to keep what each switch answered.
        type: raw
