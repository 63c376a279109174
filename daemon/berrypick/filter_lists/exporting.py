"""Writes the user's site preferences, or an imported list, in the format of uBlacklist."""

from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Level
from berrypick.store.database import Connection
from berrypick.store.feedback import get_all_preferences
from berrypick.store.filter_lists import get_rule_texts
from berrypick.text.hosts import parse_host
from berrypick.text.urls import list_parent_domains

_SPECIFIERS: dict[Level, str] = {
    "hide": "",
    "pin": "@1",
    "raise": "@1",
    "lower": "@",
    "normal": "@",
}


def _format_preferences(preferences: dict[str, Level]) -> list[str]:
    levels = {host: level for name, level in preferences.items() if (host := parse_host(name))}
    # In uBlacklist an exception always wins, but among preferences the nearest domain does.
    overrides: dict[str, list[str]] = {host: [] for host in levels}
    for host, level in sorted(levels.items()):
        for parent in list_parent_domains(host)[1:]:
            if levels.get(parent, "hide") != "hide" and levels[parent] != level:
                overrides[parent].append(f'host="{host}" | host$=".{host}"')
    lines = []
    for host, level in sorted(levels.items()):
        guard = f" @if(!({' | '.join(overrides[host])}))" if overrides[host] else ""
        comment = f" # {level}" if level in ("pin", "lower") else ""
        lines.append(f"{_SPECIFIERS[level]}*://*.{host}/*{guard}{comment}")
    return lines


def export_filter_list(db: Connection, name: str | None) -> str:
    """Return the text of the list `name`, or if it is None, of the site preferences."""
    if name is None:
        lines = _format_preferences(get_all_preferences(db, include_normal=True))
    elif not (lines := get_rule_texts(db, name)):
        raise BerrypickError(f"There is no filter list named {name!r}.")
    return "".join(f"{line}\n" for line in lines)
