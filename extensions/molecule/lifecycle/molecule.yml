---
# A node's reach through provisioning, tenancy and undeploy, on both vendors. The settings are in ../config.yml.
scenario:
  name: lifecycle
