"""PostgreSQL and Redis on loopback, and the settings that point NetBox at them."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.lab.ironic import daemon, free_port, wait_until
from tests.lab.netbox.programs import CannotStart, postgresql, redis_server, run


@contextmanager
def backends(directory):
    """Yields the environment for NetBox's programs and PostgreSQL's clients. The database `netbox` is empty."""
    password = secrets.token_hex()
    with _postgresql(directory, password) as clients, _redis(directory, password) as redis_port:
        redis = {"HOST": "127.0.0.1", "PORT": redis_port, "PASSWORD": password}
        database = {key: clients[f"PG{key}"] for key in ("HOST", "PORT", "USER", "PASSWORD")}
        settings = {
            "ALLOWED_HOSTS": ["127.0.0.1"],
            "DATABASES": {"default": database | {"NAME": "netbox", "CONN_MAX_AGE": 300}},
            "REDIS": {"tasks": redis | {"DATABASE": 0}, "caching": redis | {"DATABASE": 1}},
            "SECRET_KEY": secrets.token_hex(30),
            "API_TOKEN_PEPPERS": {1: secrets.token_hex(30)},
            # Not UTC, so that a client cannot pass by taking a listed time for the one in an ETag.
            "TIME_ZONE": "Europe/Amsterdam",
            # These four keep it from calling out.
            "ISOLATED_DEPLOYMENT": True,
            "CENSUS_REPORTING_ENABLED": False,
            "RELEASE_CHECK_URL": None,
            "COPILOT_ENABLED": False,
        }
        (directory / "conf").mkdir(mode=0o700)
        text = "".join(f"{name} = {value!r}\n" for name, value in settings.items())
        (directory / "conf/configuration.py").write_text(text)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PG", "NETBOX_"))}
        environment = inherited | clients | {"NETBOX_ROOT": str(directory), "PYTHONPATH": ""}
        run(postgresql("createdb"), "netbox", env=environment)
        yield environment


@contextmanager
def _postgresql(directory, password):
    with ExitStack() as stack:
        # It refuses to run as root, and another user may not be able to enter `directory`.
        home = Path(stack.enter_context(TemporaryDirectory(prefix="rackwire-postgresql-")))
        (home / "password").write_text(password)
        account = {"cwd": home}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            account |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (home, home / "password"):
                shutil.chown(path, nobody.pw_uid, nobody.pw_gid)
        login = ["--username=netbox", "--pwfile=password", "--auth=scram-sha-256"]
        run(
            postgresql("initdb"), "--pgdata=data", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync", *login, **account
        )
        port = str(free_port())
        options = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off", "jit=off"]
        command = [postgresql("postgres"), "-D", "data", "-p", port, *(f"--{option}" for option in options)]
        log = directory / "postgresql.log"
        process = stack.enter_context(daemon(command, log, **account))
        # Each of its children has a process group of its own. On this signal it ends them, and then itself.
        stack.callback(process.wait)
        stack.callback(process.send_signal, signal.SIGQUIT)
        ready = [postgresql("pg_isready"), "--quiet", "--host=127.0.0.1", f"--port={port}"]
        wait_for_start("PostgreSQL", process, log, lambda: subprocess.run(ready).returncode == 0)
        yield {"PGHOST": "127.0.0.1", "PGPORT": port, "PGUSER": "netbox", "PGPASSWORD": password}


@contextmanager
def _redis(directory, password):
    port = free_port()
    config = directory / "redis.conf"
    config.touch(mode=0o600)
    config.write_text(f'bind 127.0.0.1\nport {port}\nsave ""\nrequirepass {password}\n')
    log = directory / "redis.log"
    with daemon(["redis-server", config], log, executable=redis_server(), cwd=directory) as process:
        wait_for_start("Redis", process, log, lambda: _listens(port))
        yield port


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for_start(name, process, log, is_ready):
    def is_up():
        if process.poll() is not None:
            raise CannotStart(f"{name} stopped:\n{log.read_text()[-3000:]}")
        return is_ready()

    wait_until(is_up, f"{name} to start", 300)
