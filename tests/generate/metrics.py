"""The reference's page of metrics."""

from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.metrics import METRICS

from .markdown import anchor, code, page, table


def text():
    return page(
        "Metrics",
        "plugins/plugin_utils/report/metrics.py",
        "A [report](docs/verify.md#the-report) whose name ends in `.prom` has these, for node_exporter. "
        "All are gauges, and have the label `fabric`.",
        table(("Metric", "Other labels", "Value"), (_row(f"rackwire_{name}", each) for name, each in METRICS.items())),
    )


def _row(name, metric):
    return code(name), code(*metric.labels), anchor(name) + f"{metric.help} {metric.notes}".strip()
