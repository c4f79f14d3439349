"""Community SONiC 202511, simulated around a real Redis.

Sources: branch 202511 of sonic-swss and sonic-utilities, sonic-swss-common, sonic-buildimage, and the captures in
$RACKWIRE_SAMPLES/sonic. No SONiC was run. Each file names its sources, and calls what has none *unverified*.

A *row* is a Redis hash, and a *configuration* is a dict of CONFIG_DB's rows by their keys. A row is replaced and never
edited, so that switches and caches can share it.
"""

from tests.lab.sonic.switch import SonicSwitch

__all__ = ["SonicSwitch"]
