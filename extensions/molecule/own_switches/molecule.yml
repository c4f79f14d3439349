---
# The conformance checks, on the ports that an inventory names. See docs/lab.md.
scenario:
  name: own_switches
  test_sequence: [create, prepare, check, converge, idempotence, verify, cleanup, destroy]
