"""The baseline for ingestion: a bare websocket server with one insert per event."""

import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import contextmanager

from aiohttp import web
from websockets.sync.client import connect

from berrypick.client import DaemonClient


def run_server(path):
    db = sqlite3.connect(path)
    db.executescript(
        """pragma journal_mode = wal; pragma synchronous = full;
        create table if not exists events (id integer primary key, body text)"""
    )

    async def handle_websocket(request):
        websocket = web.WebSocketResponse(compress=False)
        await websocket.prepare(request)
        async for frame in websocket:
            events = json.loads(frame.data)["events"]
            with db:
                db.executemany("insert into events (body) values (?)", zip(map(json.dumps, events)))
            await websocket.send_json({"type": "ack", "client": "", "seq": events[-1]["seq"]})
        return websocket

    app = web.Application()
    app.router.add_get("/", handle_websocket)
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    web.run_app(app, sock=listener, print=None)


@contextmanager
def connect_to_baseline(directory):
    """Start the baseline server with its database in `directory`, and yield a client."""
    with subprocess.Popen(
        [sys.executable, __file__, directory / "baseline.db"], stdout=subprocess.PIPE
    ) as server:
        try:
            url = f"ws://127.0.0.1:{int(server.stdout.readline())}/"
            with connect(url, proxy=None, compression=None) as websocket:
                yield DaemonClient(websocket)
        finally:
            server.terminate()


if __name__ == "__main__":
    run_server(sys.argv[1])
