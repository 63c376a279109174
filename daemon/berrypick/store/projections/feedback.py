"""Projects advice and clicks into observer statistics, position counts and self-test scores."""

from collections.abc import Iterator

import msgspec

from berrypick.click_model import (
    CLICK_MODEL_PARAMETERS,
    VoteCredit,
    compute_click_rates,
    credit_votes,
    find_exposed_positions,
)
from berrypick.protocol.actions import SitePreferred
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import VERTICALS, ListShown, VisitOpened
from berrypick.store.database import Connection
from berrypick.store.feedback import get_position_counts
from berrypick.store.projections import register_projection
from berrypick.text.urls import get_host

_decode_advice = msgspec.json.Decoder(Advice).decode


@register_projection(SitePreferred)
def _project_site_preference(db: Connection, event: SitePreferred, _: int) -> None:
    db.execute(
        "insert or replace into derived_preferences values (?, ?)",
        (get_host(event.host), event.level),
    )


@register_projection(Advice)
def _project_advice(db: Connection, event: Advice, _: int) -> None:
    offered = any(offer.rank is None for offer in event.offers)
    changes = (event.order != sorted(event.order), bool(event.teams), offered)
    if any(changes):
        db.execute(
            """insert into derived_advice (page_id, at, intent, reordered, interleaved, offered)
            values (?1, ?2, ?3, ?4, ?5, ?6) on conflict (page_id) do update set intent = ?3,
            reordered = reordered or ?4, interleaved = interleaved or ?5, offered = offered or ?6
            """,
            (event.page, event.at, event.intent, *changes),
        )


@register_projection(ListShown)
def _project_advice_outcome(db: Connection, event: ListShown, event_id: int) -> None:
    changed = db.execute(
        "update derived_advice set outcome = ?1 where page_id = ?2 and outcome is not ?1",
        (event.outcome, event.page),
    ).rowcount
    if changed and event.outcome == "undone":
        penalty = VoteCredit(-CLICK_MODEL_PARAMETERS.undo_penalty, 0, 0)
        for advice in _get_earlier_advice(db, event.page, event_id):
            if advice.moves:
                observer_ids = {observer_id for move in advice.moves for observer_id in move.shares}
                for observer_id in sorted(observer_ids & advice.votes.keys()):
                    _add_credit(db, advice, observer_id, penalty)
                return


@register_projection(VisitOpened)
def _project_click(db: Connection, event: VisitOpened, event_id: int) -> None:
    if event.how == "offer":
        db.execute("update derived_advice set offer_opened = 1 where page_id = ?", (event.page,))
        return
    earlier_advice = _get_earlier_advice(db, event.page, event_id)
    advice = next((advice for advice in earlier_advice if event.rank in advice.order), None)
    if advice is None or event.rank is None or _is_vertical(db, event.page):
        return
    visited_ranks = {
        rank
        for (rank,) in db.execute(
            "select engine_rank from derived_visits where page_id = ? and id != ?",
            (event.page, event.visit),
        )
    }
    advised_ranks = set(advice.order)
    rows = db.execute(
        """select engine_rank, shown_rank, seen_seconds from derived_results
        where page_id = ? order by shown_rank""",
        (event.page,),
    )
    shown_rows = [row for row in rows if row[0] in advised_ranks]
    order = [rank for rank, _, _ in shown_rows]
    if event.rank in visited_ranks or event.rank not in order:
        return
    shown_rank = shown_rows[order.index(event.rank)][1]
    _record_advice_click(db, advice, event.rank, shown_rank, applied=order == advice.order)
    exposed = find_exposed_positions({rank: seconds for rank, _, seconds in shown_rows}, event.rank)
    positions = {rank: position for rank, position in exposed.items() if rank not in visited_ranks}
    _credit_observers(db, advice, positions, event.rank)
    if order == sorted(order) and advice.intent != "repeat":
        site, exploring = _get_site(db, event.page), advice.intent == "exploratory"
        db.executemany(
            """insert into derived_places values (?, ?, ?, 1, ?)
            on conflict (site, exploring, place)
            do update set exposures = exposures + 1, clicks = clicks + excluded.clicks""",
            [
                (site, exploring, position, rank == event.rank)
                for rank, position in positions.items()
            ],
        )


def _is_vertical(db: Connection, page_id: str) -> bool:
    row = db.execute("select surface from derived_pages where id = ?", (page_id,)).fetchone()
    return bool(row) and row[0] in VERTICALS


def _get_site(db: Connection, page_id: str) -> str:
    row = db.execute("select site from derived_pages where id = ?", (page_id,)).fetchone()
    return row[0] if row else ""


def _get_earlier_advice(db: Connection, page_id: str, event_id: int) -> Iterator[Advice]:
    """Yield the page's advice before `event_id`, newest first. A rebuild also sees later events."""
    rows = db.execute(
        """select body from events where page_id = ? and id < ? and type = 'advice'
        order by id desc limit 20""",
        (page_id, event_id),
    )
    return (_decode_advice(body) for (body,) in rows.fetchall())


def _record_advice_click(
    db: Connection, advice: Advice, rank: int, shown_rank: int, *, applied: bool
) -> None:
    team = advice.teams[advice.order.index(rank)] if advice.teams and applied else None
    db.execute(
        """update derived_advice set clicked_engine_rank = coalesce(clicked_engine_rank, ?),
        clicked_shown_rank = coalesce(clicked_shown_rank, ?),
        our_clicks = our_clicks + ?, site_clicks = site_clicks + ? where page_id = ?""",
        (rank, shown_rank, team == "ours", team == "site", advice.page),
    )


def _credit_observers(
    db: Connection, advice: Advice, positions: dict[int, int], clicked_rank: int
) -> None:
    """Score the votes in `advice`. `positions` maps each exposed rank to its position."""
    if not advice.votes:
        return
    rates = compute_click_rates(get_position_counts(db, _get_site(db, advice.page), advice.intent))
    rates_by_rank = {rank: rates[position - 1] for rank, position in positions.items()}
    for observer_id, votes in advice.votes.items():
        if credit := credit_votes(votes, rates_by_rank, clicked_rank):
            _add_credit(db, advice, observer_id, credit)


def _add_credit(db: Connection, advice: Advice, observer_id: str, credit: VoteCredit) -> None:
    decay = CLICK_MODEL_PARAMETERS.statistics_decay
    db.execute(
        """insert into derived_trust values (?1, ?2, ?3, ?4, ?5, ?6)
        on conflict (site, intent, observer)
        do update set surplus = surplus * ?7 + ?4, misses = misses * ?7 + ?5,
            variance = variance * ?7 * ?7 + ?6""",
        (_get_site(db, advice.page), advice.intent, observer_id, *credit, decay),
    )
