---
# Prometheus's rules for the metrics that `verify` writes.
groups:
  - name: rackwire
    rules:
      - alert: FabricHasErrors
        expr: rackwire_errors > 0
      # Keep this one: a run that is killed, or whose inventory does not load, writes nothing.
      - alert: FabricNotVerified
        expr: time() - rackwire_run_timestamp_seconds > 3600 or absent(rackwire_run_timestamp_seconds)
      - alert: PoolNearlyFull
        expr: rackwire_pool_used_addresses / rackwire_pool_addresses > 0.9
