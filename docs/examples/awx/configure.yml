---
# Finds AWX by CONTROLLER_HOST and CONTROLLER_OAUTH_TOKEN. Pass the values of site.example.yml with -e.
- name: Configure AWX for the fabric
  hosts: localhost
  connection: local
  gather_facts: false
  vars_files:
    - job_templates.yml
  vars:
    awx_organization: Default
    ironic_credential_type: Ironic with HTTP basic authentication
    netbox_credentials: "{{ ['Fabric NetBox'] if netbox_login is defined else [] }}"
  tasks:
    - name: Execution environment
      awx.awx.execution_environment:
        name: Fabric
        organization: "{{ awx_organization }}"
        image: "{{ fabric_image }}"

    - name: Credential type for a standalone Ironic
      awx.awx.credential_type:
        name: Ironic with HTTP basic authentication
        kind: cloud
        inputs:
          fields:
            - {id: url, label: URL, type: string}
            - {id: username, label: Username, type: string}
            - {id: password, label: Password, type: string, secret: true}
          required: [url, username, password]
        injectors:
          env:
            OS_AUTH_TYPE: http_basic
            # AWX fills these in, when a job starts.
            OS_ENDPOINT: !unsafe "{{ url }}"
            OS_USERNAME: !unsafe "{{ username }}"
            OS_PASSWORD: !unsafe "{{ password }}"

    - name: Credential type for NetBox
      awx.awx.credential_type:
        name: NetBox token
        kind: cloud
        inputs:
          fields:
            - {id: token, label: Token, type: string, secret: true}
          required: [token]
        injectors:
          env:
            NETBOX_TOKEN: !unsafe "{{ token }}"
      when: netbox_login is defined

    - name: Credential for NetBox
      awx.awx.credential:
        name: Fabric NetBox
        organization: "{{ awx_organization }}"
        credential_type: NetBox token
        inputs: "{{ netbox_login }}"
      when: netbox_login is defined
      no_log: true

    - name: Credentials
      awx.awx.credential:
        name: "{{ item.name }}"
        organization: "{{ awx_organization }}"
        credential_type: "{{ item.type }}"
        inputs: "{{ item.inputs }}"
      loop:
        - {name: Fabric Ironic, type: "{{ ironic_credential_type }}", inputs: "{{ ironic_login }}"}
        - {name: Fabric switches, type: Machine, inputs: "{{ switch_login }}"}
        - {name: Fabric nodes, type: Machine, inputs: "{{ node_login }}"}
      no_log: true

    - name: Project
      awx.awx.project:
        name: Fabric
        organization: "{{ awx_organization }}"
        scm_type: git
        scm_url: "{{ fabric_repository }}"
        credential: "{{ fabric_repository_credential | default(omit) }}"
        default_environment: Fabric
        update_project: true

    - name: Inventory
      awx.awx.inventory:
        name: Fabric
        organization: "{{ awx_organization }}"

    - name: Inventory source
      awx.awx.inventory_source:
        name: Fabric inventory
        organization: "{{ awx_organization }}"
        inventory: Fabric
        source: scm
        source_project: Fabric
        source_path: inventory
        credential: Fabric Ironic
        execution_environment: Fabric
        overwrite: true
        overwrite_vars: true
        # A quarantine must start while Ironic is down.
        update_on_launch: false

    - name: Job templates
      awx.awx.job_template:
        name: "{{ item.name }}"
        description: "{{ item.description }}"
        organization: "{{ awx_organization }}"
        project: Fabric
        inventory: Fabric
        execution_environment: Fabric
        playbook: "playbooks/{{ item.playbook }}.yml"
        credentials: "{{ item.credentials + (netbox_credentials if 'asks_netbox' in item else []) }}"
        # So that the switches' login is never offered to a node.
        limit: "{{ item.limit | default('switches') }}"
        job_type: "{{ item.job_type | default('run') }}"
        ask_job_type_on_launch: "{{ item.may_check | default(false) }}"
        ask_limit_on_launch: "{{ item.asks_limit | default(false) }}"
        diff_mode: true
        forks: 20
        job_slice_count: "{{ item.slices | default(1) }}"
        extra_vars: "{{ item.extra_vars | default({}) }}"
        survey_enabled: "{{ 'survey' in item }}"
        survey_spec: "{{ {'name': '', 'description': '', 'spec': item.survey} if 'survey' in item else omit }}"
      loop: "{{ fabric_job_templates }}"
      loop_control:
        label: "{{ item.name }}"

    - name: Workflow
      awx.awx.workflow_job_template:
        name: Fabric - plan, approve, apply
        organization: "{{ awx_organization }}"
        # AWX gives the answers to both jobs, so the one applies what the other planned.
        survey_enabled: true
        survey_spec: {name: "", description: "", spec: "{{ fabric_scope_survey }}"}

    # Last to first, because a step can only lead to one that exists.
    - name: Workflow steps
      awx.awx.workflow_job_template_node:
        workflow_job_template: Fabric - plan, approve, apply
        organization: "{{ awx_organization }}"
        identifier: "{{ item.identifier }}"
        unified_job_template: "{{ item.template | default(omit) }}"
        approval_node: "{{ item.approval | default(omit) }}"
        success_nodes: "{{ item.on_success | default([]) }}"
        always_nodes: "{{ item.always | default([]) }}"
      loop:
        - {identifier: apply, template: Fabric - apply approved plan}
        - identifier: approve
          approval: {name: Apply the plan, description: Read the diff and summary of the plan., timeout: 86400}
          on_success: [apply]
        # One node's bad data fails the plan, and should not hold up the others' changes.
        - {identifier: plan, template: Fabric - plan, always: [approve]}
      loop_control:
        label: "{{ item.identifier }}"

    - name: Schedules
      awx.awx.schedule:
        name: "{{ item.name }}"
        unified_job_template: "{{ item.template }}"
        rrule: "DTSTART:20250101T00{{ item.minute }}00Z RRULE:FREQ=HOURLY;INTERVAL=1"
      loop:
        - {name: Fabric - hourly project update, template: Fabric, minute: "00"}
        - {name: Fabric - hourly inventory sync, template: Fabric inventory, minute: "05"}
        - {name: Fabric - hourly verify, template: Fabric - verify, minute: "15"}
        - {name: Fabric - hourly verify from nodes, template: Fabric - verify from nodes, minute: "30"}
      loop_control:
        label: "{{ item.name }}"
