---
plugin: rackwire.fabric.ironic
