"""Writes the fixtures of the release that `galaxy.yml` names, with the code of this checkout. See ../README.md."""
