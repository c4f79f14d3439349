---
minor_changes:
  - The summary shows each problem's code in brackets, between its message and its hint.
  - >-
    A task that takes over ten seconds prints ``progress:`` lines on standard error. They say what it waits for, and
    which switch or node it has got to.
  - >-
    The report shows tenants, VNIs, and the nodes that were held back, with the consent that would let each go. Its
    JSON gains ``tenants``, ``vnis`` and ``held_back``, and is still version 1.
  - The AWX example asks for every consent that a playbook takes, and has a template for ``history``.
bugfixes:
  - >-
    A task that fails for a reason of the collection's own, such as an Ironic that cannot be reached, reports that
    problem's code, and no longer ``task-failed``.
  - >-
    ``undo`` refuses a null ``rackwire_changes``, which is how ansible-core 2.19 reads an empty answer from AWX. It used
    to take back the journal's last change.
  - A blank ``rackwire_approved_plan`` approves nothing, also where the inventory sets that variable to null.
