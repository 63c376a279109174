"""Answers history searches and history card requests, on a worker thread."""

import asyncio
import time
from pathlib import Path

from aiohttp import web

from berrypick.protocol.history import (
    GetHistoryCard,
    HistoryCard,
    HistorySearchResults,
    SearchHistory,
)
from berrypick.recommendations.history_card import (
    CardContext,
    build_history_card,
    create_card_context,
)
from berrypick.retrieval.history_index import open_history_index
from berrypick.retrieval.search import search_history
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.server.requests import handle_request
from berrypick.text.sentence_encoder import describe_missing_encoder


def _run_search(database_path: Path, request: SearchHistory) -> HistorySearchResults:
    with open_history_index(database_path) as (db, vector_index):
        entries = search_history(db, vector_index, request.text, request.limit)
    return HistorySearchResults(entries=entries, notice=describe_missing_encoder())


def _build_card(database_path: Path, context: CardContext) -> HistoryCard | None:
    with open_history_index(database_path) as (db, vector_index):
        return build_history_card(db, vector_index, context)


@handle_request.register
async def _search_history(request: SearchHistory, app: web.Application) -> HistorySearchResults:
    services = app[SERVICES_KEY]
    study = services.engines.study
    if study and not study.engine.get_condition(time.time()).history_search:
        notice = "History search is off in this part of the study."
        return HistorySearchResults(entries=[], notice=notice, disabled=True)
    return await asyncio.to_thread(_run_search, services.home.database_path, request)


@handle_request.register
async def _get_history_card(request: GetHistoryCard, app: web.Application) -> HistoryCard | None:
    services = app[SERVICES_KEY]
    _, page = services.engines.find_page(request.page)
    if page is None or not (context := create_card_context(page)):
        return None
    condition = services.engines.get_condition(page)
    if not services.settings.current.history_card or (condition and not condition.history_card):
        return None
    database_path = (services.home.study if condition else services.home).database_path
    card = await asyncio.to_thread(_build_card, database_path, context)
    return services.ingestion.admission_filter.exclusions.filter_card(card) if card else None
