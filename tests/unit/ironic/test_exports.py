import json

import pytest
import yaml

from ansible_collections.rackwire.fabric.plugins.filter.switch_intent import switch_intent
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Refusal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.exports import read_exports
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet
from tests.harness.fleet import SWITCH_ID, Records, access, lacp

API = [f"api-{kind}-detail.json" for kind in ("nodes", "ports", "portgroups")]


def long_lists(client, form):
    return [f"{client}-{kind}-list-long.{form}" for kind in ("node", "port", "portgroup")]


def read(directory, names, **options):
    return read_exports([str(directory / name) for name in names], **options)


@pytest.mark.parametrize(
    "names", [*map(long_lists, ["cli"] * 3 + ["cli5"] * 2, ["json", "yaml", "csv", "json", "csv"])]
)
def test_every_form_of_export_gives_the_same_fleet(samples, names):
    fleet = build_fleet(read(samples / "ironic", names))
    assert fleet == build_fleet(read(samples / "ironic", API))
    assert [(node.name, node.phase, len(node.ports)) for node in fleet] == [
        ("db-01", "tenant", 2),
        ("new-01", "idle", 2),
        ("spare-01", "idle", 1),
        ("web-01", "tenant", 2),
    ]


def test_one_port_as_shown(samples):
    (port,) = read(samples / "ironic", [API[0], "cli-port-show.json"])["ports"]
    assert port["local_link_connection"]["port_id"] == "Gi1/0/1"


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([API[0], "cli-port-list.json"], "cli-port-list.json: record 1: .* without --long"),
        (API[1:], "not among the nodes"),
        (API[:2], "not among the portgroups"),
        (API[:1], "there are no ports"),
        (["api-node-inventory.json"], "no list of nodes, ports or portgroups"),
        (["absent.json"], "absent.json: cannot read it"),
    ],
)
def test_a_partial_export_is_refused_by_name(samples, names, message):
    with pytest.raises(Refusal, match=message):
        read(samples / "ironic", names)


def test_shards_need_an_export_that_says_them(samples):
    assert [node["name"] for node in read(samples / "ironic", API, shards=["rack1"])["nodes"]][:1] == ["web-01"]
    with pytest.raises(Refusal, match="does not say its shard"):
        read(samples / "ironic", long_lists("cli", "json"), shards=["rack1"])


@pytest.fixture
def records():
    records = Records()
    secrets = {"driver_info": {"ipmi_password": "hunter2"}, "extra": {"token": "hunter2"}}
    node = records.server("web-01", "Gi1/0/1", access(100), instance_info={"configdrive": "hunter2"}, **secrets)
    records.bond(node, ["Gi1/0/2"], lacp(access(100)), properties={"password": "hunter2", "miimon": 100})
    records["ports"][0]["local_link_connection"]["password"] = "hunter2"
    return records


def test_only_allow_listed_fields_are_kept(tmp_path, records):
    (tmp_path / "all.json").write_text(json.dumps(records))
    kept = json.dumps(read(tmp_path, ["all.json"]))
    assert "hunter2" not in kept and "miimon" in kept


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", b'- driver_info: {password: "hunter2}\n- x: "', "not valid YAML"),
        ("a.json", b'[{"password": hunter2}]', "line 1 is not valid JSON"),
        ("a.json", b'{"nodes": [], "next": "http://ironic/v1/nodes?marker=x"}', "only the first page"),
        ("a.json", "[]".encode("utf-16"), "Save it again as UTF-8"),
        ("a.json", b"[" * 100_000, "levels deep"),
        ("a.yaml", b"[" * 100_000, "levels deep|nesting depth"),
        ("a.yaml", b"&a [*a]", "aliases expand"),
        (
            "a.yaml",
            b"a0: &a0 [x]\n" + b"".join(b"a%d: &a%d [*a%d, *a%d]\n" % (n + 1, n + 1, n, n) for n in range(40)),
            "aliases",
        ),
        ("a.csv", b"Name,Address\nx,y\n", "no row of headings"),
        ("a.csv", b"UUID,Name\n1,hunter2,3\n", "3 cells under 2 headings"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_refused_without_quoting_it(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=message) as refusal:
        read(tmp_path, [name])
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_table_as_people_save_it(tmp_path, records, separator):
    (tmp_path / "clean.json").write_text(json.dumps(records))
    for kind, rows in records.items():
        keys = [*rows[-1], "notes"]
        headings = [key.replace("local_link", "link_local").replace("_", " ").title() for key in keys]
        cells = [[f'"{row[key]}"' if key in row else "" for key in keys] for row in rows]
        lines = [["Rack 1, by UUID"], [], headings, [""] * len(keys), *cells]
        (tmp_path / f"{kind}.CSV").write_text("\r\n".join(map(separator.join, lines)), encoding="utf-8-sig")
    assert read(tmp_path, [f"{kind}.CSV" for kind in records]) == read(tmp_path, ["clean.json"])


def test_values_as_people_type_them(tmp_path, records):
    (tmp_path / "clean.json").write_text(json.dumps(records))
    port = records["ports"][0]
    port["extra"] = json.dumps({"SwitchPort": "{'Mode': ' Access', 'Native_VLAN': '100.0'}"})
    port["local_link_connection"] = {key.upper(): value for key, value in port["local_link_connection"].items()}
    records["portgroups"][0]["extra"] = {"LAG": records["portgroups"][0]["extra"]["portchannel"]}
    records["nodes"][0].update(provision_state="Active", maintenance="FALSE")
    (tmp_path / "typed.yml").write_text(yaml.safe_dump(dict(records)))
    variables = {"rackwire_fabric": "prod", "rackwire_switch_id": SWITCH_ID}
    clean, typed = (switch_intent(read(tmp_path, [name]), variables, "tor-1") for name in ("clean.json", "typed.yml"))
    assert typed == clean and len(clean["ports"]) == 2


def test_a_value_that_nests_too_deeply_stops_only_its_node(tmp_path, records):
    records.server("deep", "Gi1/0/9", "DEEP")
    (tmp_path / "all.json").write_text(json.dumps(records).replace('"DEEP"', "[" * 600 + "]" * 600))
    intent = switch_intent(read(tmp_path, ["all.json"]), {"rackwire_fabric": "f", "rackwire_switch_id": SWITCH_ID}, "t")
    (problem,) = intent["problems"]
    assert problem["node"] == "deep" and "nested too deeply" in problem["message"] and len(intent["ports"]) == 2
