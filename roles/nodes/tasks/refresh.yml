---
# A file of its own, because this task takes no condition.
- name: Read the inventory again
  ansible.builtin.meta: refresh_inventory
