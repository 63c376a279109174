"""Classifies a URL as a search, a video, a channel, an ad or a redirect."""

import re
from base64 import urlsafe_b64decode
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from berrypick.config.sites import SiteRules, parse_search_url
from berrypick.protocol.video import Video
from berrypick.tasks.model import VIDEO_SITE

_YOUTUBE = r"https?://(?:www\.|m\.)?youtube\.com/"
_VIDEO_SEARCH = re.compile(rf"{_YOUTUBE}results/?\?([^#]*)")
_VIDEO = re.compile(
    rf"(?:{_YOUTUBE}(?:watch\?(?:[^#]*&)?v=|live/|(shorts)/)|https?://youtu\.be/)([\w-]{{1,64}})"
)
_CHANNEL = re.compile(rf"{_YOUTUBE}(?:channel/([\w-]{{1,64}})|(@[^/?#]{{1,100}}))")


def parse_video_url(url: str) -> Video | None:
    match = _VIDEO.match(url)
    return Video(id=match[2], short=bool(match[1])) if match else None


@lru_cache(maxsize=4096)
def parse_channel_url(url: str) -> tuple[str | None, str | None]:
    """Return (channel id, handle). At most one is set, and neither for any other URL."""
    match = _CHANNEL.match(url)
    return (match[1], match[2] and unquote(match[2])) if match else (None, None)


class UrlClassifier:
    def __init__(self, sites: list[SiteRules]) -> None:
        self._sites = sites
        self._redirects = [
            (re.compile(rule.pattern), rule.encoding) for site in sites for rule in site.redirects
        ]
        self._ad_patterns = [re.compile(pattern) for site in sites for pattern in site.ad_links]
        self._redirect_patterns = [pattern for pattern, _ in self._redirects] + [
            re.compile(pattern) for site in sites for pattern in site.opaque_links
        ]

    def parse_search(self, url: str) -> tuple[str, str] | None:
        """Return (site id, query), or None if `url` is not a result page."""
        if _VIDEO.match(url):
            return None
        if match := _VIDEO_SEARCH.match(url):
            query = " ".join(dict(parse_qsl(match[1])).get("search_query", "").split())
            return (VIDEO_SITE, query) if query else None
        # Old history has searches from before the sites moved to HTTPS.
        return parse_search_url(url, self._sites) or (
            parse_search_url(f"https{url[4:]}", self._sites) if url.startswith("http:") else None
        )

    def is_ad(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._ad_patterns)

    def is_redirect(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._redirect_patterns)

    def unwrap_redirect(self, url: str) -> str:
        for pattern, encoding in self._redirects:
            if (match := pattern.search(url)) and match.lastindex and match[1]:
                if encoding == "percent":
                    return unquote(match[1])
                try:
                    return urlsafe_b64decode(f"{match[1]}==").decode()
                except ValueError:
                    return url
        return url
