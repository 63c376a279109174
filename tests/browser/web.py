"""An HTTP proxy for test browsers that serves registered routes and refuses other hosts."""

import base64
import hashlib
import ssl
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class HttpRequest:
    method: str
    url: str
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.url).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.url).query))


@dataclass
class HttpResponse:
    """An HTTP response. If `body` is an iterator, each item is sent as one chunk."""

    body: object = b""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


def build_redirect(url):
    return HttpResponse(status=302, headers={"Location": url})


class _ProxyHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    origin = ""

    def do_CONNECT(self):
        origin = f"https://{self.path.removesuffix(':443')}"
        if not any(prefix.startswith(f"{origin}/") for prefix in list(self.server.routes)):
            self.send_error(403)
            return
        self.send_response(200)
        self.end_headers()
        self.origin = origin
        self.request = self.server.tls.wrap_socket(self.connection, server_side=True)
        self.setup()
        self.close_connection = False

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.route_request(
            HttpRequest(self.command, self.origin + self.path, self.headers, body)
        )
        self.send_response(response.status)
        for name, value in ({"Content-Type": response.type} | response.headers).items():
            self.send_header(name, value)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        is_complete = isinstance(response.body, str | bytes)
        for chunk in [response.body] if is_complete else response.body:
            if data := chunk.encode() if isinstance(chunk, str) else chunk:
                self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    def do_POST(self):
        self.do_GET()

    def finish(self):
        super().finish()
        self.request.close()

    def log_message(self, *_):
        pass


class ProxyServer(ThreadingHTTPServer):
    """The proxy. `requests` records every request that reaches the route table."""

    request_queue_size = 64

    def __init__(self, directory):
        super().__init__(("127.0.0.1", 0), _ProxyHandler)
        self.routes = {}
        self.requests = []
        key, certificate = directory / "key.pem", directory / "certificate.pem"
        certificate_command = (
            "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
        )
        _run_command(*certificate_command.split(), "-keyout", key, "-out", certificate)
        public_key = _run_command("openssl", "pkey", "-in", key, "-pubout", "-outform", "DER")
        self.key_hash = base64.b64encode(hashlib.sha256(public_key).digest()).decode()
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def add_route(self, prefix, handler):
        """Route URLs that start with `prefix` to `handler`. The longest prefix wins.

        `handler` is HTML, a `HttpResponse`, or a function from a `HttpRequest` to either.
        """
        self.routes[prefix if urlsplit(prefix).path else f"{prefix}/"] = handler

    def route_request(self, request):
        self.requests.append(request)
        routes = dict(self.routes)
        prefix = max(filter(request.url.startswith, routes), key=len, default=None)
        handler = routes[prefix] if prefix else HttpResponse(status=404)
        handler = handler(request) if callable(handler) else handler
        return handler if isinstance(handler, HttpResponse) else HttpResponse(handler)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)

    def close(self):
        self.shutdown()
        self.server_close()


def _run_command(*command):
    return subprocess.run(command, check=True, capture_output=True).stdout
