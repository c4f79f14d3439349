"""The lean import of the OpenStack libraries, which needs a Python that has not imported them yet."""

import subprocess
import sys

SCRIPT = """
import sys
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.preloading import preload_ironic_client

preload_ironic_client()
session = sys.modules["ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.session"]
session.Session(session.Access(url="http://127.0.0.1:6385"))
assert not [name for name in sys.modules if name.startswith(("openstack", "osprofiler"))]

import openstack

assert openstack.connect and openstack.connection.Connection and openstack.config.OpenStackConfig
"""


def test_we_do_without_the_services_and_other_plugins_still_get_them(tmp_path):
    environment = {"HOME": str(tmp_path), "PYTHONPATH": ":".join(sys.path), "PYTHONDONTWRITEBYTECODE": "1"}
    finished = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
