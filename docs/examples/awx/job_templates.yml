---
# Surveys have no booleans or lists. The collection reads both from text, and an empty answer keeps a guard as it is.
fabric_scope_survey:
  - &nodes
    variable: rackwire_nodes
    question_name: Only these nodes
    question_description: Names or UUIDs, with commas between them. Empty means all, or those that the inventory names.
    type: text
    required: false
  - &adopt
    variable: rackwire_adopt
    question_name: Adopt ports that were configured by hand
    question_description: The names of their nodes, or true for all.
    type: text
    required: false
  - &allow_loss
    variable: rackwire_allow_loss
    question_name: Running servers that may lose a network
    question_description: The names of their nodes, or true for all. Empty holds them back.
    type: text
    required: false
  - &max_resets
    variable: rackwire_max_resets
    question_name: Most losses on one switch, to servers that you have not named
    question_description: Empty means none, unless the inventory allows some.
    type: text
    required: false
  - &ticket
    variable: rackwire_ticket
    question_name: Ticket
    question_description: Why, for the record of the change.
    type: text
    required: false

fabric_quarantine_survey:
  - &quarantine_node
    variable: quarantine_node
    question_name: Node
    question_description: One name or UUID. While Ironic is down, the name in the descriptions of its switch ports.
    type: text
    required: true
  - *adopt
  - *ticket

fabric_job_templates:
  # Never sliced: AWX would keep only the last slice's rackwire_approved_plan.
  - name: Fabric - plan
    description: Show what would change on the switches.
    playbook: apply_switches
    job_type: check
    credentials: [Fabric switches, Fabric Ironic]

  - name: Fabric - apply approved plan
    description: The workflow's last step. Refuses a switch whose plan is not the approved one.
    playbook: apply_switches
    credentials: [Fabric switches, Fabric Ironic]
    slices: "{{ fabric_slices | default(1) }}"
    # The plan's artifact replaces this. If the plan left none, nothing is approved.
    extra_vars: {rackwire_approved_plan: []}

  - name: Fabric - apply
    description: Make the switches match Ironic, without approval.
    playbook: apply_switches
    may_check: true
    credentials: [Fabric switches, Fabric Ironic]
    slices: "{{ fabric_slices | default(1) }}"
    survey:
      - *nodes
      - &phase
        variable: rackwire_phase
        question_name: Move those nodes to this phase
        question_description: Such as provisioning, tenant or idle. Empty follows their provision state.
        type: text
        required: false
      - *adopt
      - *allow_loss
      - *max_resets
      - *ticket

  # A template of its own, since an empty list of digests approves nothing.
  - name: Fabric - apply these plans
    description: Refuses a switch whose plan is not among the digests that you paste.
    playbook: apply_switches
    credentials: [Fabric switches, Fabric Ironic]
    slices: "{{ fabric_slices | default(1) }}"
    survey:
      - variable: rackwire_approved_plan
        question_name: The plans
        question_description: Digests from the summary of a check, one to a line. Answer the rest as for that check.
        type: textarea
        required: true
      - *nodes
      - *phase
      - *adopt
      - *allow_loss
      - *max_resets
      - *ticket

  - name: Fabric - quarantine
    description: Shut all of a node's ports, and record that in Ironic. Works while Ironic is down.
    playbook: quarantine
    credentials: [Fabric switches, Fabric Ironic]
    survey: "{{ fabric_quarantine_survey }}"

  - name: Fabric - lift quarantine
    description: Bring a quarantined node's ports back up.
    playbook: lift_quarantine
    credentials: [Fabric switches, Fabric Ironic]
    survey: [*quarantine_node, *ticket]

  - name: Fabric - change ports
    description: Single operations on ports and port-channels.
    playbook: change_ports
    may_check: true
    credentials: [Fabric switches, Fabric Ironic]
    survey:
      - variable: rackwire_operations
        question_name: Operations
        question_description: 'In JSON: [{"operation": "reset_port", "switch_id": "tor-1", "port_name": "Gi1/0/1"}]'
        type: textarea
        required: true
      - *adopt
      - *allow_loss
      - *max_resets
      - *ticket

  # A job has no journal, so it is given the record that the job of the change left.
  - name: Fabric - undo
    description: Take a change back, and keep later jobs from making it again.
    playbook: undo
    may_check: true
    credentials: [Fabric switches, Fabric Ironic]
    extra_vars: {rackwire_undo: last}
    survey:
      - variable: rackwire_changes
        question_name: The change
        question_description: From the artifacts of its job, the value of rackwire_changes, as JSON.
        type: textarea
        required: true
      - *allow_loss
      - *max_resets
      - *ticket

  - name: Fabric - history
    description: Say who changed what. It needs a lasting folder in rackwire_journal_dir.
    playbook: history
    credentials: []
    survey:
      - *nodes
      - variable: rackwire_since
        question_name: From this day
        question_description: As 2026-03-31, in UTC. Empty means from the start.
        type: text
        required: false

  # Never sliced: a bond across two switches needs both.
  - name: Fabric - import switches
    description: Copy the settings of running servers from the switches into Ironic.
    playbook: import_switches
    may_check: true
    credentials: [Fabric switches, Fabric Ironic]
    survey: [*nodes]

  # Never sliced: allocation needs every switch's segment.
  - name: Fabric - update Ironic
    description: Allocate addresses, and store them in Ironic.
    playbook: update_ironic
    may_check: true
    credentials: [Fabric Ironic]
    asks_netbox: true
    survey:
      - *nodes
      - variable: rackwire_readdress_nodes
        question_name: Nodes whose addresses may change
        question_description: Names or UUIDs. Empty keeps every address.
        type: text
        required: false

  # Never sliced: only the whole inventory shows two switches that name one device.
  - name: Fabric - update NetBox
    description: Record in NetBox what the switches have on our ports.
    playbook: update_netbox
    may_check: true
    credentials: [Fabric switches, Fabric Ironic]
    asks_netbox: true
    survey: [*nodes, *ticket]

  - name: Fabric - configure nodes
    description: Apply os-net-config on active nodes.
    playbook: apply_nodes
    may_check: true
    credentials: [Fabric nodes, Fabric Ironic]
    limit: nodes
    survey:
      - *nodes
      - variable: rackwire_allow_restart
        question_name: May interfaces restart?
        type: multiplechoice
        choices: ["false", "true"]
        default: "false"
        required: true

  - name: Fabric - check switches
    description: Try every read on the switches, and say what would not work. Changes nothing, and needs no Ironic.
    playbook: check_switches
    asks_limit: true
    credentials: [Fabric switches]

  - name: Fabric - verify
    description: Check cabling, drift and links. Changes nothing, and fails on findings.
    playbook: verify
    credentials: [Fabric switches, Fabric Ironic]
    asks_netbox: true
    survey: [*nodes]

  # A template has one Machine credential, so the nodes' half of verify is a job of its own.
  - name: Fabric - verify from nodes
    description: Ping gateways and other leaves from the nodes, at full MTU.
    playbook: verify
    credentials: [Fabric nodes, Fabric Ironic]
    limit: nodes
