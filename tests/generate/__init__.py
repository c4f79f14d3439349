"""The files that `make generate` writes from the product's tables."""

from pathlib import Path

from . import argument_specs, baselines, metrics, problems, variables

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs/reference"
_PAGES = {"variables": variables, "problems": problems, "metrics": metrics, "baselines": baselines}


def generated_files():
    """What each file should hold, by its path."""
    specs = {path: argument_specs.text(path) for path in sorted(ROOT.glob("roles/*/meta/argument_specs.yml"))}
    return specs | {REFERENCE / f"{name}.md": module.text() for name, module in _PAGES.items()}
