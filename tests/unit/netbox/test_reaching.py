"""A NetBox that fails, and where the token may go."""

import shutil
import ssl
import subprocess
import sys
import threading

import pytest

from tests.harness.front import answering
from tests.harness.netbox import SECRET, TOKEN
from tests.harness.rack import only

NETBOX = {"API-Version": "4.7"}
pytestmark = pytest.mark.usefixtures("leaf")


def failure(site, **variables):
    report = site.run("update_netbox", **variables)
    assert report.status == 2 and SECRET not in "".join(report.lines)
    return only(report.errors()).text


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((403, NETBOX, {"detail": f"Bad header: Bearer {TOKEN}"}), "answered 403 to GET /api/dcim/interfaces/: Bad"),
        ((500, NETBOX, {"detail": "x" * 280 + SECRET}), "answered 500"),
        ((500, NETBOX, TOKEN.encode()), "answered 500"),
        ((200, {}, b"<html>"), "is not NetBox's API"),
        ((200, NETBOX, b"<html>"), "did not answer in JSON"),
        ((200, NETBOX, {"count": 1, "results": [{}]}), "cannot be understood"),
        ((200, NETBOX, None), "cannot be understood"),
        ((200, {"API-Version": "4.1"}, {}), "release 4.1"),
    ],
)
def test_a_bad_answer_is_explained_without_the_token(site, server, answer, said):
    server.answer = lambda _: answer
    message = failure(site)
    assert said in message and SECRET[:8] not in message


def test_a_netbox_that_is_down(site):
    with answering(None) as gone:
        pass
    assert f"cannot reach NetBox at {gone.url}" in failure(site, netbox_url=gone.url)


def test_a_netbox_that_is_slow(site, server):
    over = threading.Event()
    server.answer = lambda _: (over.wait(), (200, {}, b""))[1]
    try:
        assert "did not answer within 1 s" in failure(site, netbox_timeout=1)
    finally:
        over.set()


def test_a_read_that_is_turned_away_once_is_tried_again(site, server, tables):
    server.answer = lambda asked: (503, {}, b"") if len(server.asked) == 1 else tables(asked)
    assert site.run("update_netbox").status == 0


def test_neither_a_redirect_nor_a_link_to_the_next_page_is_followed(site, server, tables):
    with answering(tables) as other:
        server.answer = lambda asked: (307, {"Location": other.url + asked.path}, b"")
        assert "a redirect" in failure(site)

        def in_pages_of_one(asked):
            status, headers, page = tables(asked)
            return status, headers, page | {"results": page["results"][:1], "next": other.url + asked.path}

        server.answer = in_pages_of_one
        for slug in ("ams", "fra", "lon"):
            tables.device("tor-1", slug)
        assert site.verify().warnings("3 devices named")
    assert other.asked == []


def test_a_list_that_repeats_its_first_page_ends_the_run(site, server, tables):
    page = {"count": 2, "results": [tables.device("tor-1")]}
    server.answer = lambda _: (200, NETBOX, page)
    assert site.verify().errors("does not list dcim/devices/ in order")


def test_the_token_may_come_from_the_environment_and_netrc_does_not_replace_it(site, server, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login someone password else\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("NETBOX_TOKEN", f"{TOKEN}\n")
    assert site.run("update_netbox", netbox_token="", netbox_url=f"{server.url}/api/").status == 0
    assert {each.headers["authorization"] for each in server.asked} == {f"Bearer {TOKEN}"}


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({"netbox_url": ""}, "rackwire_netbox_url is not set"),
        ({"netbox_url": f"https://me:{SECRET}@127.0.0.1"}, "holds credentials"),
        ({"netbox_url": f"https://127.0.0.1/?token={SECRET}"}, "has a query"),
        ({"netbox_url": TOKEN}, "not an HTTP or HTTPS URL"),
        ({"netbox_token": None}, "there is no token"),
        ({"netbox_token": f"Bearer\n{TOKEN}"}, "is not a token"),
        ({"netbox_token": [TOKEN]}, "is not a token"),
        ({"netbox_ca_cert": "/no/such.pem"}, "cannot read /no/such.pem"),
        ({"netbox_device": {"site": "ams"}}, "names no device"),
    ],
)
def test_a_bad_variable_is_named_and_no_secret_is_quoted(site, variables, said):
    assert said in failure(site, **variables)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_tls_is_verified_by_the_given_ca(site, tables, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "ca.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=lab -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with answering(tables, tls) as secure:
        assert "cannot be verified" in failure(site, netbox_url=secure.url) and secure.asked == []
        assert site.run("update_netbox", netbox_url=secure.url, netbox_ca_cert=str(certificate)).status == 0


def test_no_job_imports_pynetbox_by_itself():
    script = "import sys, tests.harness.playbooks; sys.exit('pynetbox' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
