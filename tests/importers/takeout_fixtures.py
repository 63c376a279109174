"""Builds synthetic activity files in Google Takeout's formats."""

import json
from datetime import UTC, datetime
from html import escape
from urllib.parse import quote_plus

from tests.support import NEW_YEAR

CHANNEL = "UCfern0000000000000000aa"
SUBSCRIPTIONS = f"""Channel Id,Channel Url,Channel Title
{CHANNEL},http://www.youtube.com/channel/{CHANNEL},"Fern Films, ""Ltd""; é"
UCoak00000000000000000bb,http://www.youtube.com/channel/UCoak00000000000000000bb,=Oak TV
"""


def make_record(header, verb, name, url, seconds, **extra_fields):
    """`verb` is a format string with a placeholder for `name`; `seconds` is from `NEW_YEAR`."""
    at = datetime.fromtimestamp(NEW_YEAR + seconds, UTC)
    return {"header": header, "verb": verb, "name": name, "url": url, "at": at} | extra_fields


def make_watch_record(title, video, seconds, verb="Watched {}", header="YouTube", **extra_fields):
    url = f"https://www.youtube.com/watch?v={video}"
    return make_record(
        header, verb, title, url, seconds, **{"channel": "Fern Films"} | extra_fields
    )


def make_search_record(
    query, seconds, header="Search", url_prefix="https://www.google.com/search?q="
):
    return make_record(header, "Searched for {}", query, url_prefix + quote_plus(query), seconds)


def make_visit_record(url, seconds, header="Search"):
    redirect_url = f"https://www.google.com/url?q={quote_plus(url)}&usg=x"
    return make_record(header, "Visited {}", url, redirect_url, seconds)


def render_json_record(record):
    channel = {"name": record.get("channel"), "url": f"https://www.youtube.com/channel/{CHANNEL}"}
    fields = {
        "header": record["header"],
        "title": record["verb"].format(record["name"]),
        "titleUrl": record["url"],
        "subtitles": record.get("channel") and [channel],
        "time": record["at"].isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "products": [record["header"]],
        "details": record.get("detail") and [{"name": record["detail"]}],
    }
    return json.dumps({k: v for k, v in fields.items() if v}, ensure_ascii=False, indent=2)


def render_html_record(record):
    at, name = record["at"], escape(record["name"])
    link = f'<a href="{escape(record["url"])}">{name}</a>' if record["url"] else name
    lines = [record["verb"].replace(" {}", "&nbsp;{}").format(link)]
    if record.get("channel"):
        lines.append(f'<a href="https://www.youtube.com/channel/{CHANNEL}">{record["channel"]}</a>')
    lines.append(f"{at:%b} {at.day}, {at.year}, {at.hour % 12 or 12}:{at:%M:%S}\u202f{at:%p} UTC")
    detail = f"<b>Details:</b><br>&emsp;{record['detail']}<br>" if record.get("detail") else ""
    return f"""<div class="outer-cell mdl-cell"><div class="mdl-grid">
<div class="header-cell"><p>{record["header"]}<br></p></div>
<div class="content-cell mdl-typography--body-1">{"<br>".join(lines)}<br></div>
<div class="content-cell mdl-typography--body-1 mdl-typography--text-right"></div>
<div class="content-cell mdl-typography--caption"><b>Products:</b><br>&emsp;{record["header"]}<br>
{detail}<b>Locations:</b><br>&emsp;Home: <a href="https://maps.example/?q=51.1234">here</a><br>
<b>Why?</b><br>&emsp;Saved to your Google Account. See <a href="https://a.example/">here</a>.
</div></div></div>"""


# Each format's (renderer, prefix, separator, suffix).
LAYOUTS = {
    "json": (render_json_record, "[", ",", "]"),
    "html": (render_html_record, '<html><body><div class="mdl-grid">', "", "</div></body></html>"),
}


def render_activity(file_format, records):
    render_record, prefix, separator, suffix = LAYOUTS[file_format]
    newest_first = sorted(records, key=lambda record: record["at"], reverse=True)
    return prefix + separator.join(map(render_record, newest_first)) + suffix
