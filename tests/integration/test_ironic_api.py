"""Reading the real Ironic. Keystone is a stand-in."""

import json
import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import bcrypt
import pytest
import requests
import yaml

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid, Refusal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.source import read_source
from tests.harness.fleet import SWITCH_ID, access, lacp
from tests.lab.ironic import running_ironic

pytestmark = pytest.mark.xdist_group("ironic-api")
VERSION = "X-OpenStack-Ironic-API-Version"
NEWEST = "X-OpenStack-Ironic-API-Maximum-Version"


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith("OS_") or name.endswith("_CA_BUNDLE"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("OS_CLIENT_CONFIG_FILE", str(tmp_path / "clouds.yaml"))


def read(**variables):
    return read_source({f"rackwire_ironic_{name}": value for name, value in variables.items()}).read()


def enrol(ironic, count):
    for number in range(count):
        node = ironic.add_node(f"node-{number}", shard=f"shard-{number % 2}")
        ironic.add_bond(node, [(SWITCH_ID, f"Gi1/0/{number + 1}")], lacp(access(100)))


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """With basic authentication, a private CA, pages of two, and `next` links that lead nowhere."""
    directory = tmp_path_factory.mktemp("guarded")
    certificate, key, users = (directory / name for name in ("cert.pem", "key.pem", "htpasswd"))
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=ironic -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    users.write_text(f"netops:{bcrypt.hashpw(b'hunter2', bcrypt.gensalt(4)).decode()}\n")
    config = {
        "DEFAULT": {"auth_strategy": "http_basic", "http_basic_auth_user_file": users},
        "api": {"enable_ssl_api": True, "cert_file": certificate, "key_file": key, "max_limit": 2},
    }
    config["api"]["public_endpoint"] = "https://127.0.0.1:1"
    with running_ironic(
        directory, config, scheme="https", auth=("netops", "hunter2"), verify=str(certificate)
    ) as ironic:
        enrol(ironic, 5)
        yield ironic.url, str(certificate)


def test_clouds_yaml_with_basic_auth_a_private_ca_and_paging(guarded, tmp_path):
    url, certificate = guarded
    cloud = {"auth_type": "http_basic", "endpoint": url, "auth": {"username": "netops", "password": "hunter2"}}
    (tmp_path / "clouds.yaml").write_text(yaml.safe_dump({"clouds": {"lab": cloud | {"cacert": certificate}}}))
    assert [len(records) for records in read(cloud="lab").values()] == [5, 5, 5]
    assert [len(records) for records in read(cloud="lab", shards="shard-1").values()] == [2, 2, 2]
    with pytest.raises(Refusal, match="Cloud other was not found"):
        read(cloud="other")


def test_os_variables_and_what_goes_wrong_with_them(guarded, monkeypatch):
    url, certificate = guarded
    for name, value in {
        "AUTH_TYPE": "http_basic",
        "ENDPOINT": url,
        "USERNAME": "netops",
        "PASSWORD": "hunter2",
    }.items():
        monkeypatch.setenv(f"OS_{name}", value)
    with pytest.raises(Refusal, match=r"TLS certificate .* cannot be verified"):
        read(retries=0)
    assert len(read(ca_cert=certificate)["nodes"]) == 5
    monkeypatch.setenv("OS_PASSWORD", "hunter3")
    with pytest.raises(Refusal, match="answered 401") as refusal:
        read(ca_cert=certificate)
    assert "hunter" not in str(refusal.value) and "netops" not in str(refusal.value)


def test_no_source_and_a_url_with_a_password():
    with pytest.raises(Refusal, match="Set rackwire_ironic_cloud"):
        read()
    with pytest.raises(Invalid, match="holds credentials") as invalid:
        read(url="https://netops:hunter2@127.0.0.1:1")
    assert "hunter2" not in str(invalid.value)


@contextmanager
def in_front_of(ironic, intercept):
    """A proxy. `intercept(request)` may answer itself, with (status, headers, body)."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = intercept(self) or self.forwarded()
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        do_POST = do_GET

        def forwarded(self):
            answer = requests.get(ironic.url + self.path, headers={VERSION: self.headers.get(VERSION)}, timeout=60)
            return answer.status_code, {NEWEST: answer.headers[NEWEST]}, answer.json()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_keystone(ironic, monkeypatch):
    def keystone(request):
        if request.path == "/identity/v3/auth/tokens" and b"hunter2" in request.body:
            catalog = [{"type": "baremetal", "endpoints": [{"interface": "public", "url": url}]}]
            token = {"expires_at": "2999-01-01T00:00:00Z", "methods": ["password"], "catalog": catalog}
            return 201, {"X-Subject-Token": "granted"}, {"token": token}
        return None if request.headers.get("X-Auth-Token") == "granted" else (401, {}, {})

    enrol(ironic, 1)
    with in_front_of(ironic, keystone) as url:
        login = {
            "AUTH_TYPE": "v3password",
            "AUTH_URL": f"{url}/identity/v3",
            "USER_ID": "netops",
            "SYSTEM_SCOPE": "all",
        }
        for name, value in {**login, "PASSWORD": "hunter2"}.items():
            monkeypatch.setenv(f"OS_{name}", value)
        assert len(read()["nodes"]) == 1
        monkeypatch.setenv("OS_PASSWORD", "hunter3")
        with pytest.raises(Refusal, match="Keystone answered 401"):
            read()


@pytest.mark.parametrize("minor", [43, 44, 52, 81, 99, 999])
def test_the_version_is_negotiated(ironic, minor):
    enrol(ironic, 1)
    with in_front_of(ironic, lambda request: request.path == "/v1/" and (200, {NEWEST: f"1.{minor}"}, {})) as url:
        if minor < 44:
            with pytest.raises(Refusal, match=r"1\.44 is needed"):
                read(url=url)
        else:
            assert read(url=url)["ports"][0]["local_link_connection"]["port_id"] == "Gi1/0/1"


@pytest.mark.parametrize(("failures", "works"), [(1, True), (2, False)])
def test_retries_are_bounded(ironic, failures, works):
    pending = [(503, {}, {})] * failures
    with in_front_of(ironic, lambda request: "/nodes" in request.path and pending and pending.pop()) as url:
        if works:
            assert read(url=url, retries=1)["nodes"] == []
        else:
            with pytest.raises(Refusal, match="answered 503 to GET /v1/nodes"):
                read(url=url, retries=1)


@pytest.mark.parametrize(("torn_reads", "works"), [(1, True), (9, False)])
def test_lists_that_disagree_are_read_again(ironic, torn_reads, works):
    enrol(ironic, 1)
    pending = [(200, {}, {"portgroups": []})] * torn_reads
    with in_front_of(ironic, lambda request: "/portgroups" in request.path and pending and pending.pop()) as url:
        if works:
            assert len(read(url=url)["portgroups"]) == 1
        else:
            with pytest.raises(Refusal, match="kept changing"):
                read(url=url)


def test_only_ironics_own_404_proves_a_deletion(ironic):
    uuid = "9f88308c-da0e-46ef-9f78-9f38794fe4e5"
    assert read_source({"rackwire_ironic_url": ironic.url}).api.find("ports", uuid) is None
    with in_front_of(ironic, lambda request: uuid in request.path and (404, {}, {})) as url:
        api = read_source({"rackwire_ironic_url": url}).api
        with pytest.raises(Refusal, match="not Ironic's"):
            api.find("ports", uuid)


def refusal_of(ironic, status, body):
    """What becomes of this answer to the list of nodes."""
    with (
        in_front_of(ironic, lambda request: "/nodes" in request.path and (status, {}, body)) as url,
        pytest.raises(Refusal) as refused,
    ):
        read(url=url)
    return refused.value


def nested(depth):
    return b"[" * depth + b"]" * depth


A_NODE = {"uuid": "9f88308c-da0e-46ef-9f78-9f38794fe4e5", "provision_state": "active"}


@pytest.mark.parametrize(
    "body",
    [
        {"nodes": [None]},
        {"nodes": [A_NODE | {"driver_info": "ipmi_password=hunter2"}]},
        {"nodes": [A_NODE | {"traits": 5, "maintenance": "perhaps"}]},
        {"nodes": [], "next": True},
        {"nodes": [], "next": "http://[?marker"},
        b'{"nodes": ' + nested(2000) + b"}",
        b'{"nodes": [{"uuid": "' + A_NODE["uuid"].encode() + b'", "name": ' + nested(800) + b"}]}",
    ],
    ids=["null", "text", "wrong types", "next is true", "next is no URL", "deep answer", "deep field"],
)
def test_an_answer_of_the_wrong_shape_is_a_message(ironic, body):
    refusal = refusal_of(ironic, 200, body)
    assert refusal.code == "ironic-bad-answer" and "hunter2" not in str(refusal)


def test_ironics_reason_is_shown_without_secrets_or_its_traceback(ironic):
    said = "No route to mysql://ironic:a/@hunter2@db/ironic with {'ipmi_password': 'a \\' hunter2'}\nTraceback: hunter2"
    body = {"error_message": json.dumps({"faultstring": said, "debuginfo": "hunter2"})}
    message = str(refusal_of(ironic, 500, body))
    assert "No route to mysql://***@db/ironic" in message and "hunter" not in message


@pytest.mark.parametrize("source", ["API", "export with children", "export without"])
def test_a_child_node_with_a_port_stops_nothing(ironic, tmp_path, source):
    host = ironic.add_node("host")
    ironic.add_port(host, SWITCH_ID, "Gi1/0/1", access(100))
    child = ironic.add_node("dpu", parent_node=host["uuid"])
    ironic.add_port(child, SWITCH_ID, "Gi1/0/2")
    try:
        nodes = "nodes/detail?include_children=true" if source == "export with children" else "nodes/detail"
        paths = [tmp_path / f"{number}.json" for number in range(2)]
        for path, listing in zip(paths, (nodes, "ports/detail"), strict=True):
            path.write_text(json.dumps(ironic.call("GET", listing)))
        fleet = build_fleet(read(url=ironic.url) if source == "API" else read(files=list(map(str, paths))))
        if source == "export without":
            with pytest.raises(Refusal, match="may hold addresses"):
                read_source({"rackwire_ironic_files": list(map(str, paths))}).read_with_all_holders()
    finally:
        ironic.call("DELETE", f"nodes/{child['uuid']}")
    (dpu,) = (node for node in fleet if node.uuid == child["uuid"])
    assert len(fleet) == 2 and [port.link.port_id for port in dpu.ports] == ["Gi1/0/2"]
    assert "--include-children" in dpu.busy if source == "export without" else (dpu.name, dpu.busy) == ("dpu", None)
