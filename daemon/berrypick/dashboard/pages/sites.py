"""The Sites page: the extraction status of each search site's latest pages."""

from msgspec import Struct

from berrypick.config.home import Home
from berrypick.config.sites import load_site_rules
from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.pages import (
    Form,
    PageRequest,
    TemplateValues,
    parse_form,
    register_action,
    register_page,
)
from berrypick.protocol.sites import remove_site_endpoints
from berrypick.store.health import HEALTH_WINDOW_PAGE_COUNT, get_site_health
from berrypick.tasks.model import VIDEO_SITE


class _DisableSiteForm(Struct):
    site: str


def get_site_names(home: Home) -> dict[str, str]:
    names = {site.id: site.name for site in load_site_rules(home)} | {VIDEO_SITE: "YouTube"}
    endpoints = home.load_settings().search_endpoints
    return names | {endpoint.site_id: endpoint.site_id for endpoint in endpoints}


@register_page("sites")
def _build_sites_page(request: PageRequest) -> TemplateValues:
    names = get_site_names(request.home)
    used = [health for health in get_site_health(request.db) if health.site in names]
    used_site_ids = {health.site for health in used}
    return {
        "names": names,
        "used": used,
        "unused": sorted(name for site, name in names.items() if site not in used_site_ids),
        "window_size": HEALTH_WINDOW_PAGE_COUNT,
    }


@register_action("disable-site")
async def _disable_site(backend: DashboardBackend, form: Form) -> str:
    site_id = parse_form(form, _DisableSiteForm).site
    endpoints = backend.home.load_settings().search_endpoints
    backend.update_settings({"search_endpoints": remove_site_endpoints(endpoints, site_id)})
    return "sites?done=saved"
