"""A run in Prometheus's text format, for node_exporter's textfile collector."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .document import document_of
from .run import Run


@dataclass(frozen=True)
class Metric:
    """A gauge, since each run replaces the file."""

    help: str
    labels: tuple[str, ...] = ()  # besides `fabric`
    notes: str = ""  # the rest of its entry in the reference


_OF_SUBNET = ("network", "subnet", "cidr", "tenant")
_IF_READ = "A switch that was not read has no series."
_IF_TENANT = "It has the label `tenant` only if its network has one."
# `make generate` writes docs/reference/metrics.md from this.
METRICS = {
    "run_timestamp_seconds": Metric("When the run ended."),
    "run_info": Metric("The kind of run, in the label mode.", ("mode",), "It is always 1."),
    "run_partial": Metric("1 if the run left out some switches or nodes."),
    "errors": Metric("How many errors the run had.", notes="It is written also when that is 0."),
    "warnings": Metric("How many warnings the run had.", notes="It is written also when that is 0."),
    "problems": Metric(
        "How many problems the run had, by code and severity.",
        ("code", "severity"),
        "A code that did not occur has no series.",
    ),
    "switch_read": Metric("1 if the switch was read and compared with Ironic.", ("switch",)),
    "switch_drift": Metric("1 if apply_switches has something to change or save on the switch.", ("switch",), _IF_READ),
    "switch_drifted_interfaces": Metric(
        "How many of the switch's interfaces are not as intended.", ("switch",), _IF_READ
    ),
    "pool_addresses": Metric("How many addresses the subnet's pools have.", _OF_SUBNET, _IF_TENANT),
    "pool_used_addresses": Metric("How many of the pools' addresses nodes hold.", _OF_SUBNET, _IF_TENANT),
}
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n"})


def prometheus_text(run: Run) -> str:
    samples: dict[str, list[str]] = {name: [] for name in METRICS}
    for name, labels, value in _samples(run):
        pairs = (f'{key}="{text.translate(_ESCAPES)}"' for key, text in {"fabric": run.fabric, **labels}.items())
        samples[name].append(f"rackwire_{name}{{{','.join(pairs)}}} {int(value)}\n")
    return "".join(
        f"# HELP rackwire_{name} {METRICS[name].help}\n# TYPE rackwire_{name} gauge\n{''.join(lines)}"
        for name, lines in samples.items()
        if lines
    )


def is_of_whole_fabric(text: str) -> bool:
    """Whether these metrics are those of a run that left nothing out."""
    return any(line.startswith("rackwire_run_partial{") and line.endswith("} 0") for line in text.splitlines())


def _samples(run: Run) -> Iterator[tuple[str, Mapping[str, str], float]]:
    """Take the values from the JSON document, so that the two formats cannot disagree."""
    document = document_of(run)
    yield "run_timestamp_seconds", {}, run.time.timestamp()
    yield "run_info", {"mode": document["mode"]}, 1
    yield "run_partial", {}, document["partial"]
    yield "errors", {}, document["errors"]
    yield "warnings", {}, document["warnings"]
    counts = Counter((problem["code"], problem["severity"]) for problem in document["problems"])
    for (code, severity), count in sorted(counts.items()):
        yield "problems", {"code": code, "severity": severity}, count
    for switch in document["switches"]:
        labels = {"switch": switch["name"]}
        yield "switch_read", labels, switch["drift"] is not None
        if switch["drift"] is not None:
            interfaces = sum(change["interface"] is not None for change in switch["changes"])
            yield "switch_drift", labels, switch["drift"]
            yield "switch_drifted_interfaces", labels, interfaces if switch["drift"] else 0
    for subnet in document["subnets"]:
        labels = {"network": subnet["network"], "subnet": subnet["name"], "cidr": subnet["cidr"]}
        labels |= {"tenant": subnet["tenant"]} if subnet["tenant"] else {}
        yield "pool_addresses", labels, subnet["pool_size"]
        yield "pool_used_addresses", labels, subnet["pool_used"]
