"""Finds the line of a key or an array item in a TOML document. tomllib keeps no positions."""

import re
from collections import Counter

from berrypick.study.definition import KeyPath

_TOKEN = re.compile(
    r"""\#.*|\"{3}(?:\\[\s\S]|[^\\])*?\"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'"""
    r"""|[\[\]{},=\n]|[^\s\[\]{},=\#"']+"""
)


def index_lines(text: str) -> dict[KeyPath, int]:
    """Map the path of each table, key and array item in the valid TOML `text` to its line."""
    lines: dict[KeyPath, int] = {}
    table_counts: Counter[str] = Counter()
    # The path of the current table, then of each open array or inline table with its bracket.
    table: KeyPath = ()
    containers: list[tuple[KeyPath, str]] = []
    item_counts: Counter[KeyPath] = Counter()
    key_path: KeyPath | None = None
    line, position, header_depth = 1, 0, 0
    for match in _TOKEN.finditer(text):
        line += text.count("\n", position, match.start())
        token, position = match[0], match.start()
        parent, bracket = containers[-1] if containers else (table, "")
        if token[0] in "#=":
            continue
        if token in (",", "\n"):
            key_path, header_depth = None, 0
        elif token in ("]", "}"):
            containers = containers[:-1]
        elif token == "[" and not containers and key_path is None:
            header_depth += 1
        elif key_path is None and bracket != "[":
            name = token.strip("\"'") if token[0] in "\"'" else token.partition(".")[0]
            key_path = (name,) if header_depth else (*parent, name)
            lines.setdefault(key_path, line)
            if header_depth:
                table = (name, table_counts[name]) if header_depth == 2 else key_path
                table_counts[name] += 1
                lines.setdefault(table, line)
        else:
            if bracket == "[":
                key_path = (*parent, item_counts[parent])
                item_counts[parent] += 1
                lines[key_path] = line
            if token in ("[", "{"):
                containers.append((key_path or (), token))
                key_path = None
    return lines


def find_line(lines: dict[KeyPath, int], key_path: KeyPath) -> int:
    """Return the line of `key_path`. A missing key is reported at its table, or else at line 1."""
    prefixes = (key_path[:length] for length in range(len(key_path), 0, -1))
    return next((lines[prefix] for prefix in prefixes if prefix in lines), 1)
