"""The server of the simulated YouTube. app.js is its client."""

import json
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from tests.browser.web import HttpResponse
from tests.browser.youtube.webm_fixture import create_webm
from tests.youtube.catalogue import BAIT, CHESS, CLIPS, render_feed, render_initial_data

ORIGIN = "https://www.youtube.com"
_DIRECTORY = Path(__file__).parent
_SURFACES = {
    "/": "home",
    "/feed/subscriptions": "subscriptions",
    "/results": "search",
    "/watch": "watch",
}


def _serialize_clip(clip):
    details = {"videoId": clip.id, "title": clip.title, "lengthSeconds": str(clip.duration)}
    details |= {"author": clip.channel, "channelId": clip.channel_id}
    microformat = {
        "category": clip.category,
        "ownerProfileUrl": f"http://www.youtube.com/{clip.handle}",
    }
    return clip._asdict() | {
        "id": clip.id,
        "handle": clip.handle,
        "clock": f"{clip.duration // 60}:{clip.duration % 60:02}",
        "response": {
            "videoDetails": details,
            "microformat": {"playerMicroformatRenderer": microformat},
        },
    }


def _render_thumbnail(request):
    colour = request.path.split("/")[2][:6]
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 9">
        <path d="M0 0h16v9H0z" fill="#{colour}"/>
        <circle cx="8" cy="4.5" r="2" fill="#fff8"/></svg>"""
    return HttpResponse(svg, type="image/svg+xml", headers={"Access-Control-Allow-Origin": "*"})


class YouTubeSimulator:
    """Serves `lists`, which maps a surface, search query or playing video's id to clips.

    `uploads` and `found` answer the extension's own fetches, unless `outage` is set to a response.
    """

    def __init__(self, web):
        self.web = web
        self.clips = dict(CLIPS)
        self.lists, self.shelf, self.batch = {}, [], 20
        self.uploads, self.found, self.outage = [CHESS[9], CHESS[3]], [], None
        self.ad_seconds = 0
        web.add_route(f"{ORIGIN}/", self._handle_request)
        web.add_route("https://i.ytimg.com/", _render_thumbnail)

    @property
    def fetches(self):
        """The requests that the extension initiated."""
        return [request for request in self.web.requests if self._is_extension_request(request)]

    @staticmethod
    def _is_extension_request(request):
        if request.url.startswith("https://i.ytimg.com/") or request.path.startswith("/feeds/"):
            return True
        listed = request.path == "/results" or request.path.endswith("/videos")
        return listed and request.headers["Sec-Fetch-Mode"] != "navigate"

    def _handle_request(self, request):
        path = request.path
        if path.startswith("/feeds/"):
            return self.outage or HttpResponse(
                render_feed(self.uploads, time.time()), type="text/xml"
            )
        if self._is_extension_request(request):
            return self.outage or render_initial_data(self.found)
        if path in ("/app.js", "/app.css"):
            content_type = "text/css" if path.endswith("css") else "text/javascript"
            return HttpResponse((_DIRECTORY / path[1:]).read_text(), type=content_type)
        if path.startswith("/media/"):
            return self._serve_video(int(path.removeprefix("/media/")), request.headers["Range"])
        if path.startswith("/youtubei/"):
            listed = self._build_list(request.query["url"], int(request.query["from"]))
            return HttpResponse(json.dumps(listed), type="application/json")
        page = """<!doctype html><html lang="en"><title>YouTube</title>
            <link rel="stylesheet" href="/app.css"><script type="module" src="/app.js"></script>"""
        headers = {
            "Content-Security-Policy": "require-trusted-types-for 'script'",
            "Set-Cookie": "SID=signed-in; Secure; SameSite=None; Domain=youtube.com",
        }
        return HttpResponse(page, headers=headers)

    @staticmethod
    def _serve_video(seconds, range_header):
        video = create_webm(seconds)
        start = int((range_header or "bytes=0-").removeprefix("bytes=").partition("-")[0])
        content_range = f"bytes {start}-{len(video) - 1}/{len(video)}"
        headers = {"Accept-Ranges": "bytes", "Content-Range": content_range}
        return HttpResponse(video[start:], 206, "video/webm", headers)

    def _build_list(self, url, start):
        parts = urlsplit(url)
        parameters = dict(parse_qsl(parts.query))
        short = parts.path.partition("/shorts/")[2]
        surface = _SURFACES.get(parts.path, "shorts" if short else "channel")
        playing = self.clips.get(short or parameters.get("v"))
        key = parameters.get("search_query") or parameters.get("v")
        clips = self.lists.get(key, self.lists.get(surface, BAIT[:6]))
        self.clips |= {clip.id: clip for clip in clips}
        return {
            "surface": surface,
            "clips": [_serialize_clip(clip) for clip in clips[start : start + self.batch]],
            "more": start + self.batch < len(clips),
            "playing": playing and _serialize_clip(playing),
            "adSeconds": self.ad_seconds,
            "ad": _serialize_clip(BAIT[0]._replace(title="Buy our mattress"))
            if surface == "search"
            else None,
            "shelf": [_serialize_clip(clip) for clip in self.shelf if surface == "search"],
        }
