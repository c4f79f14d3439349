"""The section `[rackwire]` of the service's configuration. `make generate` puts it in docs/reference/variables.md."""

from oslo_config import cfg

OPTIONS = [
    cfg.ListOpt(
        "inventory",
        default=[],
        help="The network team's Ansible inventory: files or directories, separated by commas, and relative to "
        "project_dir. It is required. Edits of the inventory need no restart.",
    ),
    cfg.StrOpt(
        "project_dir",
        help="Where Ansible runs, and so finds ansible.cfg and its vault password file. "
        "Without it, the first inventory's folder is used.",
    ),
    cfg.IntOpt(
        "call_timeout",
        default=110,
        min=1,
        help="Seconds until a call fails. Keep it below the conductor's timeout, which is 120.",
    ),
]
