"""A server on loopback that stands in for a platform, and fails in the ways that it is told to."""

import base64
import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

_WEBSOCKET_KEY = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


class Asked(NamedTuple):
    path: str
    query: dict
    token: str
    posted: dict | None

    def get(self, name, default=None):
        return self.query.get(name, [default])[0]


class Answer(NamedTuple):
    body: object
    status: int = 200
    headers: dict | None = None


class StandIn:
    """`answer` gives the platform's answer. A `fault` is asked first, and may give another, "cut" or "hang"."""

    def __init__(self):
        self.asked = []
        self.fault = lambda asked: None
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.platform = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def fail_once_each(self, ending, *faults):
        waiting = list(faults)
        self.fault = lambda asked: waiting.pop(0) if waiting and asked.path.endswith(ending) else None
        return waiting


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Its client may be killed.
            super().handle()

    def do_GET(self):
        platform = self.server.platform
        parts = urlsplit(self.path)
        posted = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        asked = Asked(parts.path, parse_qs(parts.query), self.headers.get("Authorization", "")[7:], posted)
        platform.asked.append(asked)
        fault = platform.fault(asked)
        if fault == "hang":
            platform.closing.wait()
            self.close_connection = True
        elif "Sec-WebSocket-Key" in self.headers and not fault:
            self._stream(platform, asked)
        else:
            self._send(fault if isinstance(fault, Answer) else platform.answer(asked), cut=fault == "cut")

    do_POST = do_GET  # noqa: N815

    def _send(self, answer, cut):
        content = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in {**(answer.headers or {}), "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if cut else content)
        self.close_connection = cut

    def _stream(self, platform, asked):
        accept = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + _WEBSOCKET_KEY).encode()).digest()
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(accept).decode())
        self.end_headers()
        self.close_connection = True
        for event in platform.events_for(asked):
            if event == "cut":
                return
            content = json.dumps(event).encode().ljust(126)
            self.wfile.write(b"\x81\x7e" + len(content).to_bytes(2) + content)
        self.rfile.read(1)

    def log_message(self, *_):
        pass
