"""Words a validation error for the user, and puts it and the submitted values back in their form.

The HTML comes from our own autoescaped templates, so an attribute value never contains `"` or `>`.
"""

import html
import re
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

ERROR_ELEMENT_ID = "form-error"

_FIELD_LABELS = {
    "add": "The interest",
    "added_interests": "The list of interests",
    "excluded_hosts": "The list of sites",
    "excluded_words": "The list of words",
    "host": "The site",
    "hours": "The number of hours",
    "minutes": "The number of minutes",
    "retention_days": "The number of days",
}
# Patterns of msgspec's messages. The first match is used.
_EXPLANATIONS = {
    r"missing required field": "is missing. Fill it in",
    r"`str` of length <= (\d+)": "is too long. Use at most {} characters",
    r"of length <= (\d+)": "is too long. It holds at most {} entries",
    r"of length >= (\d+)": "is too short. Use at least {} characters",
    r"` >= (-?[\d.]+)": "must be {} or more",
    r"` <= (-?[\d.]+)": "must be {} or less",
    r"Expected `int": "must be a whole number",
    r"Expected `float": "must be a number",
    r"encoded date": "must be a date, like 2026-03-31",
    r"Invalid enum value": "must be one of the choices offered",
    r"": "is not valid",
}
_FIELD_PATH = re.compile(r"(?:`\$\.|required field `)(\w+)(\[)?")
_FORM = re.compile(r"<form\b.*?</form>", re.DOTALL)
_CONTROL = re.compile(r"<(textarea|select)\b.*?</\1>|<(?:input|button)\b[^>]*>", re.DOTALL)


class RejectedForm(NamedTuple):
    """The `fields` that were submitted to `action`, and the reason for their rejection."""

    action: str
    fields: Mapping[str, str]
    message: str


def describe_validation_error(error: msgspec.ValidationError) -> str:
    """Return a sentence that names the field and its limit, without type names."""
    subject = "A value"
    if path := _FIELD_PATH.search(str(error)):
        subject = _FIELD_LABELS.get(path[1], f"The {path[1].replace('_', ' ')}")
        if path[2]:
            subject = f"An entry in {subject.lower()}"
    explanation = next(
        text.format(*match.groups())
        for pattern, text in _EXPLANATIONS.items()
        if (match := re.search(pattern, str(error)))
    )
    return f"{subject} {explanation}."


def describe_error(error: Exception) -> str:
    """Return the message of `error`, reworded if it only repeats a validation error."""
    cause = error if isinstance(error, msgspec.ValidationError) else error.__cause__
    if isinstance(cause, msgspec.ValidationError) and str(error).endswith(str(cause)):
        return describe_validation_error(cause)
    return str(error)


def _get_attribute(element: str, name: str) -> str:
    match = re.search(rf'\s{name}="([^"]*)"', element.partition(">")[0])
    return html.unescape(match[1]) if match else ""


def _count_matching_fields(form: str, fields: Mapping[str, str]) -> int:
    """Count the submitted `fields` that `form` has. A fixed value must also be equal."""
    names = set()
    for control in (match[0] for match in _CONTROL.finditer(form)):
        name = _get_attribute(control, "name")
        is_fixed = control.startswith("<button") or _get_attribute(control, "type") == "hidden"
        if name in fields and (not is_fixed or _get_attribute(control, "value") == fields[name]):
            names.add(name)
    return len(names)


def _fill_control(control: str, fields: Mapping[str, str]) -> str:
    name, input_type = _get_attribute(control, "name"), _get_attribute(control, "type")
    value = html.escape(fields.get(name, ""))
    if input_type in ("checkbox", "radio"):
        is_checked = fields.get(name) == (_get_attribute(control, "value") or "on")
        start_tag = re.sub(r'\schecked(?=[^"]*(?:"[^"]*"[^"]*)*$)', "", control[:-1])
        return f"{start_tag}{' checked' * is_checked}>"
    if name not in fields or input_type in ("hidden", "file") or control.startswith("<button"):
        return control
    if control.startswith("<textarea"):
        return f"{control.partition('>')[0]}>{value}</textarea>"
    if control.startswith("<select"):
        option = f'<option value="{value}"'
        return control.replace(" selected>", ">").replace(option, f"{option} selected")
    return re.sub(r'\svalue="[^"]*"', "", control[:-1]) + f' value="{value}">'


def fill_rejected_form(page: str, rejected: RejectedForm) -> str | None:
    """Return `page` with the values and the message in their form, or None if it has no such."""
    action = re.compile(rf'\s(?:form)?action="{re.escape(rejected.action)}["?#]')
    forms = [match for match in _FORM.finditer(page) if action.search(match[0])]
    if not forms:
        return None
    form = max(forms, key=lambda match: _count_matching_fields(match[0], rejected.fields))
    filled = _CONTROL.sub(lambda match: _fill_control(match[0], rejected.fields), form[0])
    message = (
        f'<p class="notice bad" id="{ERROR_ELEMENT_ID}" role="alert">'
        f"{html.escape(rejected.message)}</p></form>"
    )
    return page[: form.start()] + filled.removesuffix("</form>") + message + page[form.end() :]
