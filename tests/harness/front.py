"""An HTTP server on loopback, which answers as a test tells it to: by itself, or in front of the lab's NetBox."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests


@dataclass(frozen=True)
class Asked:
    method: str
    path: str
    headers: dict
    body: bytes


@contextmanager
def answering(answer, tls=None):
    """`answer` takes what was Asked, and gives a status, headers and a body. Yields a server with `url` and `asked`."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            asked = Asked(self.command, self.path, {name.lower(): each for name, each in self.headers.items()}, body)
            server.asked.append(asked)
            status, headers, content = server.answer(asked)
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(content)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = do_PATCH = do_DELETE = handle_any

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.asked, server.answer = [], answer
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def forwarding_to(url):
    def answer(asked):
        with requests.Session() as session:
            session.trust_env = False
            headers = {name: value for name, value in asked.headers.items() if name != "host"}
            response = session.request(asked.method, url + asked.path, data=asked.body, headers=headers, timeout=300)
        kept = {name: response.headers[name] for name in ("API-Version", "Content-Type") if name in response.headers}
        return response.status_code, kept, response.content

    return answer


def writes(server):
    return [each for each in server.asked if each.method != "GET"]
