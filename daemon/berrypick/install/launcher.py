"""Launcher scripts, which run a module for one home when the caller cannot pass arguments."""

import os
import shlex
import sys
from pathlib import Path

from berrypick.assets import PACKAGING_DIRECTORY
from berrypick.config.home import Home
from berrypick.text.model_files import CACHE_VARIABLE, get_model_cache_directory


def get_launchers_directory(home: Home) -> Path:
    return home.root / "launchers"


def get_launcher_path(directory: Path, name: str) -> Path:
    return directory / f"{name}{'.bat' if sys.platform == 'win32' else '.sh'}"


def render_launcher_script(path: Path, home: Home, module: str) -> str:
    """Return the script for `path` that runs `module`, which may include arguments."""
    quote = (lambda text: text.replace("%", "%%")) if sys.platform == "win32" else shlex.quote
    template = (PACKAGING_DIRECTORY / f"launcher{path.suffix}").read_text(encoding="utf-8")
    model_cache = ""
    # A browser may not inherit the variables that moved the model cache.
    if os.environ.get(CACHE_VARIABLE) or os.environ.get("XDG_CACHE_HOME"):
        line = 'set "{}={}"\n' if path.suffix == ".bat" else "export {}={}\n"
        model_cache = line.format(CACHE_VARIABLE, quote(str(get_model_cache_directory())))
    return template.format(
        home=quote(str(home.root)),
        model_cache=model_cache,
        python=quote(sys.executable),
        module=module,
    )


def write_launcher(path: Path, home: Home, module: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(render_launcher_script(path, home, module), encoding="utf-8")
    path.chmod(0o700)
