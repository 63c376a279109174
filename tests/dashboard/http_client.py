"""An HTTP client of the dashboard, with a cookie jar and an HTML parser."""

from html.parser import HTMLParser
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from berrypick import client
from berrypick.protocol.requests import GetDashboardLink


class HtmlResponse(HTMLParser):
    """An HTML response. `text` is its text content; `elements` holds (tag, attributes) pairs."""

    def __init__(self, response):
        super().__init__()
        with response:
            self.status, self.url, self.headers = response.status, response.url, response.headers
            self.html = response.read().decode()
        self.elements, self._text = [], []
        self.feed(self.html)
        self.text = " ".join("".join(self._text).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self._text.append(data)

    def get_attributes(self, tag, attribute, **required_attributes):
        return [
            attributes[attribute]
            for name, attributes in self.elements
            if name == tag
            and attribute in attributes
            and required_attributes.items() <= attributes.items()
        ]


def get_login_url(home, page=None):
    with client.connect(home) as daemon:
        return daemon.send_request(GetDashboardLink(page=page))


class DashboardSession:
    def __init__(self):
        self.cookies = HTTPCookieProcessor()
        self._opener = build_opener(ProxyHandler({}), self.cookies)
        self.root = ""

    def sign_in(self, login_url):
        response = self.get(login_url)
        self.root = urljoin(response.url, ".")
        return response

    def fetch(self, path, data=None, headers=None):
        try:
            return self._opener.open(Request(urljoin(self.root, path), data, headers or {}))
        except HTTPError as error:
            return error

    def get(self, path, **query):
        return HtmlResponse(self.fetch(f"{path}?{urlencode(query)}" if query else path))

    def post(self, path, /, **form):
        origin = {"Origin": urljoin(self.root, "/").rstrip("/")}
        return HtmlResponse(self.fetch(path, urlencode(form).encode(), origin))

    def submit_form(self, page, path, /, **form):
        """Post `form` as a browser does from `page`, a response."""
        headers = {"Origin": urljoin(self.root, "/").rstrip("/"), "Referer": page.url}
        return HtmlResponse(self.fetch(path, urlencode(form).encode(), headers))

    def upload_file(self, page, path, file_name, content, extra_headers=None):
        start = f'--BOUNDARY\r\nContent-Disposition: form-data; name="file"; filename="{file_name}"'
        headers = {
            "Origin": urljoin(self.root, "/").rstrip("/"),
            "Referer": page.url,
            "Content-Type": "multipart/form-data; boundary=BOUNDARY",
        }
        body = f"{start}\r\n\r\n".encode() + content + b"\r\n--BOUNDARY--\r\n"
        return HtmlResponse(self.fetch(path, body, headers | (extra_headers or {})))


def create_session(home):
    session = DashboardSession()
    session.sign_in(get_login_url(home))
    return session
