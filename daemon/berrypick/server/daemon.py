"""The daemon's lifecycle: lock the home, serve, recover from corruption, and shut down."""

import asyncio
import gc
import os
import signal
import socket
import sqlite3
import sys
from contextlib import suppress

from aiohttp import web

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.config.logging_config import configure_logging, logger
from berrypick.daemon_process import LOOPBACK, DaemonEndpoint
from berrypick.errors import BerrypickError
from berrypick.server.application import create_application
from berrypick.server.recovery import recover_database
from berrypick.server.services import DaemonServices
from berrypick.store.salvage import is_corruption_error
from berrypick.text.vectors import embed_text

# The longest time for which a busy thread, such as a dashboard query, holds the GIL.
_SWITCH_INTERVAL_SECONDS = 0.0005


def _create_listener(home: Home) -> tuple[socket.socket, DaemonEndpoint]:
    """Bind the previous port if it is free, so that browsers paired by code can reconnect."""
    previous = daemon_process.read_endpoint(home)
    try:
        listener = socket.create_server((LOOPBACK, previous.port if previous else 0))
    except OSError:
        listener = socket.create_server((LOOPBACK, 0))
    token = previous.token if previous else daemon_process.generate_token()
    return listener, DaemonEndpoint(os.getpid(), listener.getsockname()[1], token)


async def _run_server(home: Home, recovery_message: str | None) -> bool:
    """Serve until stopped. Return True if the cause of the stop was a corrupt database."""
    try:
        services = DaemonServices(home)
    except sqlite3.Error as error:
        if is_corruption_error(error):
            return True
        raise
    if recovery_message:
        services.storage.error_message = recovery_message
    listener, endpoint = _create_listener(home)
    app = create_application(services, endpoint)
    loop = asyncio.get_running_loop()
    # Windows has no signal handlers in the event loop; there Ctrl-C cancels this coroutine.
    with suppress(NotImplementedError):
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(signal_number, services.stop_event.set)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        daemon_process.write_endpoint(home, endpoint)
        logger.info("Listening on %s:%d", LOOPBACK, endpoint.port)
        embed_text("load the word vectors before the first search")
        # Objects loaded so far are permanent, and collections that scanned them would delay advice.
        gc.freeze()
        gc.enable()
        await services.stop_event.wait()
    finally:
        await runner.cleanup()
        await services.close()
    return services.storage.is_corrupt


def run_daemon(home: Home) -> None:
    """Run the daemon for `home` in this process until it is stopped."""
    os.umask(0o077)
    configure_logging()
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    with daemon_process.acquire_daemon_lock(home):
        if asyncio.run(_run_server(home, None)):
            recovery_message = recover_database(home)
            logger.warning("%s", recovery_message)
            # Recovery runs only once: corruption of the new file indicates a failing disk.
            if asyncio.run(_run_server(home, recovery_message)):
                raise BerrypickError(
                    f"The database in {home.root} is corrupt again after recovery. Check the disk."
                )
