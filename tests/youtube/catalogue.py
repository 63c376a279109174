"""The invented channels and videos of the simulated YouTube, and what it serves for them."""

import json
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple
from xml.sax.saxutils import escape

from berrypick.protocol.video import WATCH_URL, Video


class Clip(NamedTuple):
    title: str
    channel: str
    category: str = "Entertainment"
    duration: int = 600

    @property
    def id(self):
        return sha256(self.title.encode()).hexdigest()[:11]

    @property
    def url(self):
        return WATCH_URL + self.id

    @property
    def channel_id(self):
        return "UC" + sha256(self.channel.encode()).hexdigest()[:22]

    @property
    def handle(self):
        return "@" + self.channel.replace(" ", "")

    @property
    def card(self):
        return Video(id=self.id, channel=self.channel, duration=self.duration)

    @property
    def video(self):
        return Video(
            id=self.id,
            channel=self.channel,
            channel_id=self.channel_id,
            duration=self.duration,
            category=self.category,
        )


def _parse_clips(category, text):
    return [Clip(*line.strip().split(" | "), category) for line in text.strip().splitlines()]


CHESS = [
    Clip(title, "Rook Lift", "Gaming")
    for title in (
        "A queen sacrifice nobody saw coming",
        "Why the London opening keeps winning",
        "Three rook endgames to know by heart",
        "The shortest game of the championship",
        "Punishing an early bishop move",
        "Blitz against a grandmaster",
        "The knight fork that ended the final",
        "Pawn storms on opposite wings",
        "A stalemate trick worth remembering",
        "This week's hardest chess puzzle",
    )
]
BAIT = _parse_clips(
    "Entertainment",
    """You WON'T BELIEVE what this celebrity said!!! | Daily Gasp
    I spent 100 hours in a ball pit | Stunt Crew
    Ranking every fast food burger | Snack Court
    Funniest cat fails of the year | Paws Reel
    Unboxing a mystery suitcase | Box Day
    Tiny apartment tour in Lisbon | Small Rooms
    Street magic gone wrong | Card Up
    Best goals of the weekend | Far Post
    Learning the trumpet in a month | Brass Tacks
    A night train across Norway | Slow Rails
    Restoring a rusty hand plane | Bench Notes
    Painting clouds in watercolour | Wet Paper""",
)
TYRES = _parse_clips(
    "Howto & Style",
    """How to fix a flat bicycle tyre | Spoke Shop
    Fix a flat bike tyre without levers | Roadside Rider
    Patching a bicycle inner tube | Pedal Works""",
)
VOLCANOES = _parse_clips(
    "Science & Technology",
    """How volcanoes form | Deep Earth
    Volcanoes explained: magma and lava | Deep Earth
    How volcanoes form and erupt | Deep Earth
    Underwater volcanoes and new islands | Blue Planet Lab
    Predicting volcanic eruptions with satellites | Orbit Notes
    Living beside an active volcano in Iceland | North Stories
    Volcanic ash and the climate | Weather Desk
    The volcano that buried Pompeii | Old Stones
    The giant volcanoes of Mars | Red Dust
    Why volcanic soil grows the best coffee | Field Guide""",
)
CLIPS = {clip.id: clip for clip in CHESS + BAIT + TYRES + VOLCANOES}


def render_feed(clips, now):
    """Return an Atom feed of `clips`, published a day apart from one hour before `now`."""
    entries = "".join(
        f"""<entry><yt:videoId>{clip.id}</yt:videoId><title>{escape(clip.title)}</title>
        <link rel="alternate" href="{clip.url}"/><author><name>{clip.channel}</name></author>
        <published>{datetime.fromtimestamp(now - 3600 - n * 86_400, UTC).isoformat()}</published>
        </entry>"""
        for n, clip in enumerate(clips)
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom"
    xmlns:yt="http://www.youtube.com/xml/schemas/2015">{entries}</feed>"""


def render_initial_data(clips):
    """Return the `ytInitialData` script element that lists `clips`."""
    cards = [
        {
            "videoRenderer": {
                "videoId": clip.id,
                "title": {"runs": [{"text": clip.title}]},
                "longBylineText": {"runs": [{"text": clip.channel}]},
                "lengthText": {"simpleText": f"{clip.duration // 60}:{clip.duration % 60:02}"},
            }
        }
        for clip in clips
    ]
    return f"<script>var ytInitialData = {json.dumps({'contents': cards})};</script>"
