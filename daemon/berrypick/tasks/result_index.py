"""Matches a previously clicked result to the results of a new list."""

from collections import defaultdict
from collections.abc import Iterable

from berrypick.protocol.capture import Result
from berrypick.text.urls import canonicalize_url, get_host, is_root_url


class ResultIndex:
    """Indexes results by URL and by title, since host-only results can share a URL."""

    def __init__(self, results: Iterable[Result]) -> None:
        self._by_url: defaultdict[str, list[Result]] = defaultdict(list)
        self._by_title: defaultdict[tuple[str, str], list[Result]] = defaultdict(list)
        for result in results:
            if result.url:
                self._by_url[canonicalize_url(result.url)].append(result)
                self._by_title[get_host(result.url), result.title].append(result)

    def find_rank(self, url: str, title: str, rank: int | None = None) -> int | None:
        """Return the rank of the result with `url` and `title`, or None if it is not listed.

        Pass its previous `rank` only if the query is the same. It breaks ties, and lets a host-only
        result match after its title has changed.
        """
        same_url = self._by_url.get(canonicalize_url(url), [])
        same_title = self._by_title.get((get_host(url), title), []) if title else []
        matches = [
            result for result in same_title if canonicalize_url(result.url) == canonicalize_url(url)
        ]
        matches = matches or [
            result for result in same_title if is_root_url(url) or is_root_url(result.url)
        ]
        if not matches and same_url:
            ambiguous = is_root_url(url) and (
                len(same_url) > 1 or (same_url[0].host_only and not rank)
            )
            matches = [r for r in same_url if not (ambiguous and title and r.title)]
        return min(matches, key=lambda result: result.rank != rank).rank if matches else None
