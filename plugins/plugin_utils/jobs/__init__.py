"""Each playbook's work, as plain functions of an `Inventory`. Start with `apply.py`.

A *step* is the work of one task, and the module's action plugin calls it. A function that is named after a playbook
calls the same steps in the order of the role's tasks, and so runs that playbook without Ansible.
"""
