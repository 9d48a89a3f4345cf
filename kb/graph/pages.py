"""The site-relative addresses of our own pages, for sources that have no public address."""

from urllib.parse import quote

PASSAGES_PER_PAGE = 100
OWN_PAGES = ("/sources/", "/documents/")


def source_page(source_id: str) -> str:
    """A document that a curator accepted facts from is the source "document-ID", and has its own page."""
    if source_id.startswith("document-"):
        return document_page(source_id.removeprefix("document-"))
    return f"/sources/{quote(source_id, safe='')}"


def document_page(document_id: str, passage: int | None = None) -> str:
    """`passage` counts from 0. The query chooses the stretch of a long document that holds it."""
    page = f"/documents/{document_id}"
    if passage is None:
        return page
    query = f"?passage={passage}" if passage >= PASSAGES_PER_PAGE else ""
    return f"{page}{query}#passage-{passage}"


def is_own_page(url: str | None) -> bool:
    return url is not None and url.startswith(OWN_PAGES)


def absolute(url: str | None, public_url: str | None) -> str | None:
    """The address for a reader who is not on our site. Our own pages have one only if the site's is known."""
    if not is_own_page(url):
        return url
    return f"{public_url.rstrip('/')}{url}" if public_url else None
