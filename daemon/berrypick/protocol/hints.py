"""What the daemon can decide about a page before its list exists. Neither type is logged."""

from berrypick.protocol.actions import Level
from berrypick.protocol.blocks import Block
from berrypick.protocol.capture import PageOpened
from berrypick.protocol.fields import Record, Tagged


class GetRankingHint(Tagged, kw_only=True, tag="ranking_hint"):
    """The reply is the `RankingHint` for a page that may open as `opened`. Nothing is stored."""

    opened: PageOpened


class RankingHint(Record, kw_only=True):
    """The decisions that do not depend on the list. With every default, nothing is to change.

    Results on a host that `site_levels` pins go first, then `first_url`; hidden hosts are hidden.
    The client waits for `Advice` if `needs_advice` is true, or if the list has a result on a
    raised or lowered host, on one of `advice_hosts`, or on the host of an unlisted `first_url`.
    With `demotes_copies`, it also waits if the list repeats a snippet. `folded_blocks` are the
    kinds of block to collapse.
    """

    needs_advice: bool = False
    first_url: str | None = None
    site_levels: dict[str, Level] = {}
    advice_hosts: list[str] = []
    demotes_copies: bool = False
    folded_blocks: list[Block] = []
