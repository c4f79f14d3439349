"""The collection's logic. Its modules are loaded as Python loads any others, so that their bytecode is kept.

Ansible's own loader for collections compiles every module again at each start. Python's keeps the result in
`__pycache__` beside the source, with the source's permissions, checks it against the source, and does without where it
cannot write. Ansible loads our action plugins in that way too.
"""

import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, ModuleSpec, SourceFileLoader


@cache
def _finder_for(folder: str) -> FileFinder:
    return FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))


class _OwnModules:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _target: object = None, /) -> ModuleSpec | None:
        return _finder_for(path[0]).find_spec(name) if path and name.startswith(f"{__name__}.") else None


if not isinstance(__spec__.loader, SourceFileLoader):
    # Just ahead of Ansible's finder, which is defined beside its loader. Whatever watches imports stays in front.
    _defined_in = [type(finder).__module__ for finder in sys.meta_path]
    _ansibles = type(__spec__.loader).__module__
    sys.meta_path.insert(_defined_in.index(_ansibles) if _ansibles in _defined_in else 0, _OwnModules)
