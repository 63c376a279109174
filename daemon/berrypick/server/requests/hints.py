"""Returns the ranking hint for a page that is about to open."""

from aiohttp import web

from berrypick.protocol.capture import PageOpened
from berrypick.protocol.hints import GetRankingHint, RankingHint
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.server.requests import handle_request


@handle_request.register
async def _get_ranking_hint(request: GetRankingHint, app: web.Application) -> RankingHint:
    services = app[SERVICES_KEY]
    opened = services.ingestion.admission_filter.filter_event(request.opened)
    if not (services.settings.current.consented and isinstance(opened, PageOpened)):
        return RankingHint()
    return services.engines.select_engine(opened).create_hint(opened)
