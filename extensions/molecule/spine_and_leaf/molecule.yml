---
# Routed networks across an IOS and a Junos leaf, with nodes that os-net-config configures.
scenario:
  name: spine_and_leaf
  test_sequence: [create, prepare, check, converge, idempotence, verify, destroy]
