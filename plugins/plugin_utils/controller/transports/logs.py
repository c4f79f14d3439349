"""Keeps the SSH and NETCONF libraries from logging."""

import logging


def stop_logging() -> None:
    """Turn Python's logging off, in the task's process. Ansible's own messages go through its main process.

    The libraries would put tracebacks on the terminal, and a switch's whole configuration in Ansible's log. And a write
    to that log can wait for ever, since this process may have been forked while another thread held the file's lock.
    """
    logging.disable()
