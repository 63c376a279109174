"""Parses study files, reporting the line of each error, and creates new ones from templates."""

import re
import secrets
import tomllib
from datetime import date, timedelta
from pathlib import Path
from string import Template
from typing import Annotated, Any, get_args, get_origin

import msgspec
from msgspec import Meta, Struct
from msgspec.inspect import LiteralType, type_info
from pyrage import x25519

from berrypick.config.home import write_private_file
from berrypick.errors import BerrypickError
from berrypick.study.definition import KeyPath, Study, find_validation_errors
from berrypick.study.toml_lines import find_line, index_lines

MAX_CHARACTERS = 100_000
TEMPLATES = Path(__file__).parent / "templates"
_DEFAULT_DURATION = timedelta(90)
_MAX_SYNTAX_ERRORS = 20
# An assignment whose value cannot continue on the next line.
_SINGLE_LINE_ASSIGNMENT = re.compile(r"""(\s*[\w-]+\s*=)(?!.*(?:\"{3}|'{3}))(?:[^\[]*|.*\]\s*)""")
# The keys of the same table that the rule for a key reads. It is not checked if one is invalid.
_RULE_INPUTS = {
    "ends": ("starts", "days"),
    "intent": ("mode",),
    "repeat_tasks": ("design", "tasks", "conditions"),
    "text": ("kind",),
    "choices": ("kind",),
    "when": ("kind",),
}

_Errors = dict[KeyPath, str]


def _describe_type_error(error: msgspec.ValidationError, annotation: object) -> str:
    cause = str(error)
    if "matching regex" in cause:
        return "write up to 40 letters, digits, dots, hyphens and underscores"
    if cause.startswith("Invalid enum value"):
        field_type = type_info(annotation)
        members = getattr(field_type, "types", [field_type])
        values = next(member.values for member in members if isinstance(member, LiteralType))
        value = cause.removeprefix("Invalid enum value ")
        return f"this cannot be {value}. Write one of {', '.join(map(str, values))}"
    return cause


def _convert_table(
    table: dict[str, Any], table_type: type[Struct], key_path: KeyPath, errors: _Errors
) -> Any:
    """Convert `table` key by key. An invalid key gets its default, or "" if it is required."""
    values: dict[str, Any] = {}
    fields = {field.name: field for field in msgspec.structs.fields(table_type)}
    errors |= {(*key_path, key): "there is no such key" for key in table if key not in fields}
    for name, field in fields.items():
        value = None
        if name in table:
            value = _convert_value(table[name], field.type, (*key_path, name), errors)
        elif field.required:
            errors[*key_path, name] = "this key is required"
        if value is not None or field.required:
            values[name] = "" if value is None else value
    return table_type(**values)


def _convert_value(value: object, annotation: Any, key_path: KeyPath, errors: _Errors) -> Any:
    """Return `value` as `annotation`, or None if it is invalid. Each error is added to `errors`."""
    base_type, *constraints = (
        get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    )
    is_table = isinstance(base_type, type) and issubclass(base_type, Struct)
    try:
        if get_origin(base_type) is tuple:
            items = msgspec.convert(value, Annotated[list[Any], *constraints or [Meta()]])
            item_type = get_args(base_type)[0]
            converted = [
                _convert_value(item, item_type, (*key_path, index), errors)
                for index, item in enumerate(items)
            ]
            if isinstance(item_type, type) and None in converted:
                return None
            return tuple("" if item is None else item for item in converted)
        if is_table:
            return _convert_table(msgspec.convert(value, dict), base_type, key_path, errors)
        return msgspec.convert(value, annotation)
    except msgspec.ValidationError as error:
        errors[key_path] = _describe_type_error(error, annotation)
        return None


def _load_toml(text: str, name: str) -> tuple[dict[str, Any], str, dict[int, str]]:
    """Return the document, its text and its syntax errors by line. Invalid values become `{}`."""
    lines = text.split("\n")
    syntax_errors: dict[int, str] = {}
    while True:
        try:
            return tomllib.loads("\n".join(lines)), "\n".join(lines), syntax_errors
        except RecursionError:
            raise BerrypickError(f"{name} is nested too deeply to be a study file.") from None
        except ValueError as error:
            position = re.search(r"at line (\d+), column", str(error))
            line = int(position[1]) if position else len(lines)
            assignment = position and _SINGLE_LINE_ASSIGNMENT.fullmatch(lines[line - 1])
            is_recoverable = line not in syntax_errors and len(syntax_errors) < _MAX_SYNTAX_ERRORS
            syntax_errors.setdefault(line, f"{name} is not valid TOML: {error}.")
            if not (assignment and is_recoverable):
                raise BerrypickError("\n".join(syntax_errors.values())) from error
            lines[line - 1] = f"{assignment[1]} {{}}"


def parse_study(text: str, name: str, today: date | None = None) -> Study:
    """Parse `text`, or raise an error that lists every mistake with its line in the file `name`.

    If `today` is given, an end date before it is a mistake.
    """
    if len(text) > MAX_CHARACTERS:
        raise BerrypickError(f"{name} is longer than {MAX_CHARACTERS:,} characters.")
    document, text, syntax_errors = _load_toml(text, name)
    type_errors: _Errors = {}
    study: Study = _convert_table(document, Study, (), type_errors)
    errors = list(type_errors.items())
    for key_path, cause in find_validation_errors(study, today):
        inputs = [(*key_path[:-1], key) for key in _RULE_INPUTS.get(str(key_path[-1]), ())]
        if type_errors.keys().isdisjoint([key_path, *inputs]):
            errors.append((key_path, cause))
    if errors or syntax_errors:
        lines, messages = index_lines(text), list(syntax_errors.items())
        for key_path, cause in errors:
            key = next(key for key in reversed(key_path) if isinstance(key, str))
            if (line := find_line(lines, key_path)) not in syntax_errors:
                messages.append((line, f"{name}, line {line}, `{key}`: {cause}."))
        raise BerrypickError("\n".join(message for _, message in sorted(messages)))
    return study


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError as error:
        raise BerrypickError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def read_study(path: Path, today: date | None = None) -> Study:
    return parse_study(read_text(path), str(path), today)


def create_study(directory: Path, template: str, today: date) -> tuple[Path, Path]:
    """Write a runnable `study.toml` and its `study.key` to `directory`, and return both paths."""
    file, key = directory / "study.toml", directory / "study.key"
    for path in (file, key):
        if path.exists():
            raise BerrypickError(f"{path} exists already. Choose another directory.")
    identity = x25519.Identity.generate()
    text = Template((TEMPLATES / f"{template}.toml").read_text(encoding="utf-8")).substitute(
        id=f"{template}-{secrets.token_hex(3)}",
        public_key=identity.to_public(),
        ends=today + _DEFAULT_DURATION,
        seed=secrets.randbelow(10**6),
    )
    directory.mkdir(parents=True, exist_ok=True)
    write_private_file(key, f"# public key: {identity.to_public()}\n{identity}\n".encode())
    file.write_text(text, encoding="utf-8")
    return file, key
