"""How to reach Ironic's API, and how much of it to read."""

from dataclasses import dataclass

from ..base.variables import default_of


@dataclass(frozen=True)
class Access:
    """It holds no secret: credentials stay in clouds.yaml or the environment."""

    cloud: str | None = None
    url: str | None = None
    ca_cert: str | None = None
    timeout: int = default_of("ironic_timeout")
    retries: int = default_of("ironic_retries")
    shards: frozenset[str] = frozenset()
    extra_keys: frozenset[str] = frozenset()  # to keep of `extra` and `properties`, beside the allow-listed ones
