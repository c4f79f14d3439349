"""The `rackwire` switch driver of the ironic-networking service."""
