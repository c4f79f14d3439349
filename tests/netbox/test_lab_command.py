import subprocess
import sys

import psutil
import requests


def test_it_prints_a_token_listens_only_on_loopback_and_leaves_nothing_running():
    command = [sys.executable, "-m", "tests.lab", "netbox", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as lab:
        try:
            url = next(line.split()[-1] for line in lab.stdout if line.startswith("NetBox is listening"))
            token = next(line.strip().partition("=")[2] for line in lab.stdout if line.startswith("NETBOX_TOKEN="))
            status = requests.get(f"{url}/api/status/", headers={"Authorization": f"Bearer {token}"}, timeout=300)
            assert status.json()["netbox-version"].startswith("4.")
            started = psutil.Process(lab.pid).children(recursive=True)
            connections = psutil.net_connections()
            pids = {each.pid for each in started}
            assert {each.laddr.ip for each in connections if each.pid in pids} == {"127.0.0.1"}
        finally:
            lab.terminate()
    alive = psutil.wait_procs(started, timeout=60)[1]
    assert lab.returncode == 0 and [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
