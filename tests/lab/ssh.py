"""Puts a simulated switch behind a real SSH server."""

import asyncio
import threading
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import asyncssh

USER = PASSWORD = "lab"
KEY_FILES = {}  # TCP port: the private key that logs in there, for a switch that runs programs


class _Login(asyncssh.SSHServer):
    def __init__(self, switch, connections):
        self.switch = switch
        self.connections = connections

    def connection_made(self, conn):
        self.connections.append(conn)
        if not self.switch.reachable:
            conn.abort()

    def password_auth_supported(self):
        return not self.switch.runs_programs

    def validate_password(self, username, password):
        return not self.switch.runs_programs and (username, password) == (USER, PASSWORD)

    def auth_completed(self):
        self.switch.logins += 1


@contextmanager
def serving(switch, port=0, host="127.0.0.1", **options):
    """Serve the switch from a background thread, and yield the TCP port. `options` are asyncssh's, such as keys.

    A login to a switch that runs programs is a login to this machine. So such a switch listens only on loopback, and
    takes no password, but only a key that is made now: see KEY_FILES.
    """
    if not switch.runs_programs:
        with _listening(switch, port, host, **options) as port:
            yield port
        return
    if not ip_address(host).is_loopback:
        raise ValueError(f"{switch.model} runs programs for its clients, so it may not listen on {host}")
    key = asyncssh.generate_private_key("ecdsa-sha2-nistp256")
    authorized = asyncssh.import_authorized_keys(key.export_public_key().decode())
    with (
        TemporaryDirectory(prefix="rackwire-key-") as folder,
        _listening(switch, port, host, authorized_client_keys=authorized, **options) as port,
    ):
        KEY_FILES[port] = path = Path(folder, "key")
        path.touch(mode=0o600)
        path.write_bytes(key.export_private_key())
        try:
            yield port
        finally:
            del KEY_FILES[port]


@contextmanager
def _listening(switch, port, host, **options):
    connections = []
    options.setdefault("server_host_keys", [asyncssh.generate_private_key("ecdsa-sha2-nistp256")])

    async def listen():
        return await asyncssh.listen(
            host,
            port,
            server_factory=lambda: _Login(switch, connections),
            process_factory=switch.serve,
            encoding=None,
            line_editor=False,
            reuse_address=True,
            **options,
        )

    async def stop(server):
        server.close()
        for connection in connections:
            connection.abort()
            await connection.wait_closed()

    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    server = asyncio.run_coroutine_threadsafe(listen(), loop).result()
    try:
        yield server.get_port()
    finally:
        asyncio.run_coroutine_threadsafe(stop(server), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
