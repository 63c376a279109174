from urllib.parse import urljoin

from tests.dashboard.http_client import HtmlResponse


def upload_list(session, content):
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="spam.txt"\r\n\r\n'
    body = head + content + b"\r\n--b--\r\n"
    headers = {
        "Origin": urljoin(session.root, "/").rstrip("/"),
        "Content-Type": "multipart/form-data; boundary=b",
    }
    return HtmlResponse(session.fetch("import-filters?back=settings", body, headers))


def test_a_list_over_one_megabyte_is_imported_exported_and_removed(session):
    response = upload_list(session, b"*://a.example/*\n<b>bad</b>\n" + b"#" * 2_000_000)
    for expected in ("spam", "1 rule", "1 unsupported line", "<b>bad</b>", "Line 2"):
        assert expected in response.text
    assert session.post("export-filters", name="spam").html == "*://a.example/*\n<b>bad</b>\n"
    assert "spam" not in session.post("remove-filters", name="spam").text


def test_a_file_that_is_not_utf8_is_refused(session):
    response = upload_list(session, "*://a.example/*".encode("utf-16"))
    assert (response.status, "not UTF-8" in response.text) == (400, True)


def test_site_preferences_are_exported(session):
    session.post("prefer", host="a.example", level="hide")
    assert session.post("export-filters").html == "*://*.a.example/*\n"
