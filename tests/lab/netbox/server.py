"""Start NetBox on a copy of the migrated database."""

import socket
from contextlib import contextmanager, suppress

import requests

from tests.lab.ironic import daemon
from tests.lab.netbox.backends import backends, wait_for_start
from tests.lab.netbox.client import NetBox
from tests.lab.netbox.install import installed
from tests.lab.netbox.programs import postgresql, run

_MAKE_TOKEN = """
from users.models import Token, User
token = Token(user=User.objects.create_superuser("lab"))
token.save()
print(f"nbt_{token.key}.{token.token}")
"""


@contextmanager
def running_netbox(directory, port=0):
    """An empty NetBox, with a superuser's token. Only its API is served: there is no worker, and no static file."""
    # Taken first, so that nothing else has the port by the time that NetBox is installed.
    with socket.create_server(("127.0.0.1", port)) as listener:
        programs, dump = installed()
        with backends(directory) as environment:
            options = {"env": environment, "cwd": directory}
            run(postgresql("pg_restore"), "--single-transaction", "--dbname=netbox", dump, **options)
            token = run(programs / "netbox", "shell", "--no-imports", "--command", _MAKE_TOKEN, **options).split()[-1]
            log, descriptor = directory / "netbox.log", listener.fileno()
            command = [programs / "gunicorn", "netbox.wsgi", f"--bind=fd://{descriptor}", "--threads=4", "--timeout=0"]
            command += ["--access-logfile=-", "--no-control-socket"]
            with daemon(command, log, pass_fds=[descriptor], **options) as process:
                netbox = NetBox(f"http://127.0.0.1:{listener.getsockname()[1]}", token, environment)

                def is_ready():
                    with suppress(requests.RequestException):
                        return netbox.call("GET", "dcim/sites", timeout=10)

                wait_for_start("NetBox", process, log, is_ready)
                yield netbox
