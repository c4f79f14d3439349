"""Any switch that has the OpenConfig models, over standard NETCONF."""
