"""os-net-config's own validator."""

from functools import cache
from unittest.mock import patch

from os_net_config import validator

# It would parse its schema at every call, which takes a tenth of a second.
_schema = cache(validator.get_os_net_config_schema)


def schema_errors(network_config):
    with patch.object(validator, "get_os_net_config_schema", _schema):
        return validator.validate_config(network_config)
