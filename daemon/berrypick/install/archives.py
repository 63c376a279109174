"""Builds the extension archives for the browsers' stores."""

import zipfile
from pathlib import Path

from berrypick import __version__
from berrypick.config.sites import load_site_rules
from berrypick.install.extension_files import build_extension
from berrypick.install.manifest import BrowserFamily

_STORES: dict[str, BrowserFamily] = {"chrome": "chromium", "edge": "chromium", "firefox": "firefox"}


def write_archives(output_directory: Path) -> list[Path]:
    """Write one reproducible archive per store, with built-in sites only. Return the paths."""
    output_directory.mkdir(parents=True, exist_ok=True)
    paths = []
    for store, family in _STORES.items():
        extension = build_extension(family, load_site_rules(None))
        # Stores reject a manifest with a `key`, and assign their own extension id.
        extension.manifest.pop("key", None)
        paths.append(output_directory / f"berrypick-{__version__}-{store}.zip")
        with zipfile.ZipFile(paths[-1], "w") as archive:
            for name, content in extension.get_contents().items():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return paths
