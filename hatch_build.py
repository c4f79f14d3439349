"""Lets an editable install find the checkout under the path that Ansible requires of a collection."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LinkCollection(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        link = Path(self.root, ".dev/ansible_collections/rackwire/fabric")
        if version == "editable" and not link.is_symlink():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to("../../..")
