"""All the files of the extension, as a browser loads them."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from berrypick.assets import EXTENSION_DIRECTORY, SHARED_DIRECTORY
from berrypick.config.sites import SiteRules
from berrypick.install.manifest import GENERATED_SCRIPT, BrowserFamily, build_manifest
from berrypick.protocol import MAX_BATCH_EVENTS, MAX_MESSAGE_BYTES, VERSION
from berrypick.protocol.capture import MAX_HOPS


class ExtensionFiles(NamedTuple):
    manifest: dict[str, Any]
    files: dict[str, bytes]

    def get_contents(self) -> dict[str, bytes]:
        """Return contents by path. The manifest is last, so it never names an unwritten file."""
        return self.files | {"manifest.json": json.dumps(self.manifest, indent=2).encode()}


def _render_generated_script(sites: list[SiteRules]) -> bytes:
    values = {
        "SITES": msgspec.to_builtins(sites),
        "SCRUB": json.loads((SHARED_DIRECTORY / "scrub.json").read_bytes()),
        "PHRASES": json.loads((SHARED_DIRECTORY / "phrases.json").read_bytes()),
        "YOUTUBE": json.loads((SHARED_DIRECTORY / "youtube.json").read_bytes()),
        "PROTOCOL": {
            "version": VERSION,
            "maxMessageBytes": MAX_MESSAGE_BYTES,
            "maxBatchEvents": MAX_BATCH_EVENTS,
            "maxHops": MAX_HOPS,
        },
    }
    lines = (f"globalThis.{name} = {json.dumps(value)};\n" for name, value in values.items())
    return "".join(lines).encode()


def build_extension(family: BrowserFamily, sites: Iterable[SiteRules]) -> ExtensionFiles:
    sites = list(sites)
    source_directory = EXTENSION_DIRECTORY / "content"  # Shipped as bundles/.
    files = {
        path.relative_to(EXTENSION_DIRECTORY).as_posix(): path.read_bytes()
        for path in sorted(EXTENSION_DIRECTORY.rglob("[!.]*"))
        if path.is_file() and path.suffix != ".ts" and not path.is_relative_to(source_directory)
    }
    matches = list(dict.fromkeys(match for site in sites for match in site.matches))
    return ExtensionFiles(
        build_manifest(family, matches), files | {GENERATED_SCRIPT: _render_generated_script(sites)}
    )
