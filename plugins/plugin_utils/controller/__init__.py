"""What the action plugins share. Only this package and the plugins themselves import Ansible."""
