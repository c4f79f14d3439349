---
# What every scenario shares. `make molecule` sets the RACKWIRE_LAB variables; see tests/lab/containers/README.md.
prerun: false
ansible:
  cfg:
    defaults:
      callback_result_format: yaml
      interpreter_python: /usr/bin/python3
    ssh_connection:
      pipelining: true
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --inventory=${RACKWIRE_LAB_INVENTORY}
        - --inventory=${RACKWIRE_LAB}/inventory  # gets the scenario's own once the lab is up
  playbooks:
    create: ../shared/create.yml
    verify: ../shared/verify.yml
    destroy: ../shared/destroy.yml
scenario:
  test_sequence: [create, check, converge, idempotence, verify, destroy]
