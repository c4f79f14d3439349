"""The files that `make generate` writes from the product's tables."""

from pathlib import Path

from . import argument_specs, baselines, keys, markers, metrics, problems, results, switches, variables

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs/reference"
_PAGES = (baselines, keys, markers, metrics, problems, results, switches, variables)


def generated_files():
    """What each file should hold, by its path."""
    specs = {path: argument_specs.text(path) for path in sorted(ROOT.glob("roles/*/meta/argument_specs.yml"))}
    return specs | {REFERENCE / f"{Path(module.__file__).stem}.md": module.text() for module in _PAGES}
