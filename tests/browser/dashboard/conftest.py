from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest


@pytest.fixture
def other_server():
    """Another loopback HTTP server. Yields its port and the `Cookie` headers it received."""
    cookies = []

    class CookieRecorder(BaseHTTPRequestHandler):
        def do_GET(self):
            cookies.append(self.headers["Cookie"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"neighbour")

    with ThreadingHTTPServer(("127.0.0.1", 0), CookieRecorder) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        yield server.server_port, cookies
        server.shutdown()
