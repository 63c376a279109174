import json
import time
from typing import Any

import click

from berrypick import __version__, daemon_process
from berrypick.config.home import Home


def _describe_youtube_health(home: Home) -> str | None:
    # Imported only when fetching is enabled: the import doubles this command's run time.
    from berrypick.youtube.fetch_cache import FetchCache

    return FetchCache(home.models_directory).describe_health(time.time())


def _collect_status(home: Home) -> dict[str, Any]:
    endpoint, settings = daemon_process.find_running_daemon(home), home.load_settings()
    return {
        "running": endpoint is not None,
        "pid": endpoint and endpoint.pid,
        "port": endpoint and endpoint.port,
        "home": str(home.root),
        "consented": settings.consented,
        "paused": settings.paused_until > time.time(),
        "youtube": _describe_youtube_health(home) if settings.fetch_videos else None,
        "version": __version__,
        "clients": [],
        "problem": None,
    } | (daemon_process.send_control_request(endpoint, "status") if endpoint else {})


def _format_status(status: dict[str, Any]) -> dict[str, str | None]:
    daemon = "running on port {port}, as process {pid}, version {version}".format_map(status)
    recording = "paused" if status["paused"] else "on"
    return {
        "Daemon": daemon if status["running"] else "not running",
        "Recording": recording if status["consented"] else "off until `berrypick setup`",
        "Connected": ", ".join(client["agent"] or "a client" for client in status["clients"]),
        "YouTube": status["youtube"],
        "Home": status["home"],
        "Problem": status["problem"],
    }


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(as_json: bool) -> None:
    """Say whether the daemon runs, and what is connected to it."""
    status = _collect_status(Home.get_default())
    if as_json:
        click.echo(json.dumps(status))
        return
    for label, value in _format_status(status).items():
        if value:
            click.echo(f"{label + ':':<11}{value}")
