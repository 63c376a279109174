"""A rejected form comes back on its page, with its values and a message in plain words."""

import re

import pytest

from tests.support import NEW_YEAR


def get_rejected_form(response):
    assert response.status == 400
    [form] = [f for f in re.findall(r"<form.*?</form>", response.html, re.S) if "form-error" in f]
    return form


@pytest.mark.parametrize(
    ("page", "action", "field", "value", "expected_message"),
    [
        ("youtube", "interests", "add", "x" * 256, "The interest is too long. Use at most 255"),
        ("search", "search", "site", "x" * 256, "The site is too long. Use at most 255"),
        ("settings", "forget", "retention_days", "0", "The number of days must be 1 or more."),
        ("settings", "forget", "retention_days", "a", "days must be a whole number."),
        ("settings", "exclude", "words", "x" * 256, "An entry in the list of words is too long."),
        ("forget", "forget", "since", "soon", "is not a time like"),
    ],
)
def test_error_returns_to_its_form(session, page, action, field, value, expected_message):
    response = session.get(page)
    # The second submission comes from the page that shows the first error.
    for _ in range(2):
        response = session.submit_form(response, action, **{field: value})
        form = get_rejected_form(response)
        assert f"/{page}?" in response.url
        assert expected_message in form
        assert f'name="{field}"' in form
        assert f'value="{value}"' in form or f">{value}</textarea>" in form
        assert "Expected `" not in response.text


def test_values_return_as_text_to_the_form_that_sent_them(session):
    session.post("prefer", host="kept.example", level="raise")
    value = '"><script>\\1 zanzibar'
    response = session.submit_form(session.get("settings"), "prefer", host=value, level="lower")
    assert '<option value="lower" selected' in get_rejected_form(response)
    assert response.get_attributes("input", "value", name="host") == ["kept.example", value]
    assert "<script" not in response.html
    assert "zanzibar" not in response.url


def test_error_returns_to_the_same_task(session, search):
    task_id = search("heat pump", NEW_YEAR)
    page = session.get("task", id=task_id)
    response = session.submit_form(page, "rename", task=task_id, name="x" * 501)
    assert "The name is too long. Use at most 500 characters." in get_rejected_form(response)
    assert "heat pump" in response.text
