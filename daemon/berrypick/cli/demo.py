import shutil
import signal
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import mkdtemp

import click

from berrypick import daemon_process
from berrypick.cli.open import browser_option, show_dashboard
from berrypick.config.file_access import retry_while_in_use
from berrypick.config.home import Home


@click.command()
@browser_option
def command(browser: bool) -> None:
    """Open the dashboard on a simulated history. Yours is not touched."""
    from berrypick.demo.history import simulate_history

    # Closing the terminal must clean up too. Windows has no SIGHUP.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), lambda *_: sys.exit())
    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        home = Home(Path(mkdtemp(prefix="berrypick-demo-")))
        cleanup.callback(retry_while_in_use, lambda: shutil.rmtree(home.root))
        cleanup.callback(daemon_process.stop_daemon, home)
        click.echo("Simulating eight weeks of searching…")
        simulate_history(home, time.time())
        daemon_process.start_daemon(home)
        show_dashboard(home, browser)
        click.echo("Press Ctrl-C to end the demo and remove its files.")
        while daemon_process.is_daemon_alive(home):
            time.sleep(1)
