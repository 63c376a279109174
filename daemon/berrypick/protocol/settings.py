"""The user's settings: kept in the home, and sent to every extension when they change."""

from typing import Annotated

from msgspec import Meta, Struct

from berrypick.protocol.blocks import FoldMode
from berrypick.protocol.fields import Name, Seconds
from berrypick.protocol.sites import SearchEndpoint


class Settings(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """Nothing is captured until `consented`.

    A pause with no end has a `paused_until` in the far future. `paused_sites` holds site ids.
    `excluded_hosts` covers subdomains; `excluded_words` match within a query, title or snippet.
    `fetch_videos` is None until the user has been asked. `search_endpoints` describes the sites
    enabled in the popup.
    """

    consented: bool = False
    paused_until: Seconds = 0
    paused_sites: tuple[Name, ...] = ()
    excluded_hosts: tuple[Name, ...] = ()
    excluded_words: tuple[Name, ...] = ()
    retention_days: Annotated[int, Meta(ge=1, le=36_500)] | None = None
    self_test: bool = False
    fetch_videos: bool | None = None
    added_interests: tuple[Name, ...] = ()
    removed_interests: tuple[Name, ...] = ()
    history_card: bool = True
    search_endpoints: tuple[SearchEndpoint, ...] = ()
    fold_ai_answers: FoldMode = "never"
    fold_other_blocks: FoldMode = "never"
