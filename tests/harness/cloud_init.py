"""Where .ci/cloud-init unpacks the real cloud-init."""

from pathlib import Path

CLOUD_INIT = Path(__file__).parents[2] / ".venv/cloud-init/usr"
