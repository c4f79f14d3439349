"""Puts a simulated switch behind a real SSH server."""

import asyncio
import threading
from contextlib import contextmanager

import asyncssh

USER = PASSWORD = "lab"


class _Login(asyncssh.SSHServer):
    def __init__(self, switch, connections):
        self.switch = switch
        self.connections = connections

    def connection_made(self, conn):
        self.connections.append(conn)
        if not self.switch.reachable:
            conn.abort()

    def password_auth_supported(self):
        return True

    def validate_password(self, username, password):
        return (username, password) == (USER, PASSWORD)

    def auth_completed(self):
        self.switch.logins += 1


@contextmanager
def serving(switch, port=0, host="127.0.0.1"):
    """Serve the switch from a background thread, and yield the TCP port."""
    connections = []

    async def listen():
        return await asyncssh.listen(
            host,
            port,
            server_factory=lambda: _Login(switch, connections),
            server_host_keys=[asyncssh.generate_private_key("ecdsa-sha2-nistp256")],
            process_factory=switch.serve,
            encoding=None,
            line_editor=False,
            reuse_address=True,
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
