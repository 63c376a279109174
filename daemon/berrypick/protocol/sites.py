"""Search sites that the user enabled in the popup."""

from collections.abc import Iterable
from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta, Struct

_Origin = Annotated[str, Meta(pattern=r"^https?://[a-z0-9_.-]+(:[0-9]{1,5})?$", max_length=200)]
_Path = Annotated[str, Meta(pattern="^/", max_length=2000)]
_ParameterName = Annotated[str, Meta(min_length=1, max_length=200)]


class SearchEndpoint(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """Pages at `origin` and `path` are searches, with their query in `parameter`.

    If `is_posted`, `parameter` is also the name of the search box that holds a posted query.
    """

    origin: _Origin
    path: _Path
    parameter: _ParameterName
    is_posted: bool = False

    @property
    def site_id(self) -> str:
        return (urlsplit(self.origin).hostname or "").removeprefix("www.")


def remove_site_endpoints(
    endpoints: Iterable[SearchEndpoint], site_id: str
) -> list[SearchEndpoint]:
    return [endpoint for endpoint in endpoints if endpoint.site_id != site_id]
