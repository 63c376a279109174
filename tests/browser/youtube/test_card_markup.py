"""Card layouts and badges that the simulated site does not render."""

import json

from berrypick.protocol.video import Video
from tests.browser.web import HttpResponse
from tests.browser.youtube.test_captures import CARDS
from tests.browser.youtube.visitor import YouTubeTab

URL = "https://www.youtube.com/feed/subscriptions"
DETAILS = '<span>9 views</span><span aria-hidden="true"> • </span><span>2 days ago</span>'
# The first metadata row, the badge class, and the expected channel and `paywalled`.
CASES = [
    (f"<span>3 Rooks</span><span> • </span>{DETAILS}", "", "3 Rooks", False),
    (f'<span><a href="/@rook">Rook Lift</a></span>{DETAILS}', "", "Rook Lift", False),
    (DETAILS, "", None, False),
    (
        "<span>Rook Lift</span><span>9 watching</span>",
        "ytBadgeShapeThumbnailLive",
        "Rook Lift",
        False,
    ),
    (DETAILS, "yt-badge-shape--membership", None, True),
    (DETAILS, "ytBadgeShapeCommerce", None, True),
]


def test_shared_metadata_rows_and_members_only_badges_are_read(harness):
    cards = "".join(
        f"""<yt-lockup-view-model style="display:block"><badge-shape class="{badge}"></badge-shape>
        <h3><a href="/watch?v=markup0000{n}">Video {n}</a></h3><yt-content-metadata-view-model>
        <div>{row}</div></yt-content-metadata-view-model></yt-lockup-view-model>"""
        for n, (row, badge, _, _) in enumerate(CASES)
    )
    html = f'<meta charset="utf-8"><ytd-browse><div id="contents">{cards}</div></ytd-browse>'
    harness.web.add_route(URL, HttpResponse(html))
    try:
        visitor = YouTubeTab(harness, "/feed/subscriptions")
    finally:
        del harness.web.routes[URL]
    rows = harness.query_database(CARDS, visitor.page)
    videos = [Video(**json.loads(row["card"])["video"]) for row in rows]
    assert [(video.channel, video.paywalled) for video in videos] == [case[2:] for case in CASES]
