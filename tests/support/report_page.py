"""A report as a browser would read it."""

from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        links = [value for name, value in attributes if name in ("src", "href")]
        self.addresses += [link for link in links if not link.startswith(("data:", "#"))]

    def handle_data(self, data):
        self.text += data + " "
