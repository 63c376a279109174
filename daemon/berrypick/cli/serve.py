import gc
import os
import sys
from threading import Thread

import click

from berrypick.config.home import Home


@click.command()
def command() -> None:
    """Run the daemon in the foreground."""
    # The vectors are too small to benefit from threads, which cost start-up time and memory.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"
    # aiohttp would read every root certificate, for a client that the daemon never uses.
    os.environ["SSL_CERT_FILE"] = os.devnull
    # sqlite-utils imports pandas if it is installed, which would cost 70 MiB. None blocks that.
    sys.modules.setdefault("pandas", None)  # type: ignore[arg-type]
    # Disabled until the daemon listens: collection adds 10% to import time and frees nothing.
    gc.disable()
    from berrypick.text.word_vectors import load_word_vectors

    # Loading releases the GIL, so it overlaps the imports below.
    Thread(target=load_word_vectors).start()
    from berrypick.server.daemon import run_daemon

    run_daemon(Home.get_default())
