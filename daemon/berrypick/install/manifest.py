"""The extension's manifest for each family of browsers, and the ids derived from it."""

import base64
import hashlib
import json
from typing import Any, Literal

from berrypick import __version__
from berrypick.assets import PACKAGING_DIRECTORY

BrowserFamily = Literal["chromium", "firefox"]
FAMILIES: tuple[BrowserFamily, ...] = ("chromium", "firefox")
GENERATED_SCRIPT = "generated.js"
_YOUTUBE_MATCH = "https://www.youtube.com/*"


def _load_template(name: str) -> dict[str, Any]:
    template: dict[str, Any] = json.loads((PACKAGING_DIRECTORY / name).read_bytes())
    return template


def get_extension_id(family: BrowserFamily) -> str:
    """Return the id. Chromium's is a hash of the manifest's public key, with hex digits a to p."""
    template = _load_template(f"manifest.{family}.json")
    if family == "firefox":
        return str(template["browser_specific_settings"]["gecko"]["id"])
    digest = hashlib.sha256(base64.b64decode(template["key"])).hexdigest()
    return "".join(chr(ord("a") + int(digit, 16)) for digit in digest[:32])


def _add_home_pages(matches: list[str]) -> list[str]:
    """Return `matches` and each host's root path, where a search can also be submitted."""
    roots = [_widen_to_origin(match).removesuffix("*") for match in matches]
    return sorted({*matches, *roots, *(f"{root}?*" for root in roots)})


def _build_content_scripts(matches: list[str]) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = [
        {"matches": matches, "js": [GENERATED_SCRIPT, "bundles/web.js"]},
        {"matches": [_YOUTUBE_MATCH], "js": [GENERATED_SCRIPT, "bundles/youtube.js"]},
        {"matches": [_YOUTUBE_MATCH], "js": ["bundles/youtube-player.js"], "world": "MAIN"},
        {"matches": _add_home_pages(matches), "js": ["bundles/gestures.js"]},
    ]
    return [entry | {"run_at": "document_start"} for entry in entries if entry["matches"]]


def _widen_to_origin(match: str) -> str:
    """Return `match` with its path replaced by a wildcard."""
    scheme, _, rest = match.partition("://")
    return f"{scheme}://{rest.partition('/')[0]}/*"


def build_manifest(family: BrowserFamily, matches: list[str]) -> dict[str, Any]:
    """Return the manifest for `family`. `matches` are the match patterns of all search sites."""
    # Any site can be enabled in the popup. A per-session URL keeps the others from probing for the
    # extension; in Firefox, the URL is always random.
    frames: dict[str, Any] = {"resources": ["ui/frame/*"], "matches": ["http://*/*", "https://*/*"]}
    if family == "chromium":
        frames["use_dynamic_url"] = True
    return {
        **_load_template("manifest.json"),
        **_load_template(f"manifest.{family}.json"),
        "version": __version__,
        "content_scripts": _build_content_scripts(matches),
        "web_accessible_resources": [frames],
    }
