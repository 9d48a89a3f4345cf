"""Puts the service's root path before its own addresses, in a finished page or JSON text.

Code, templates and stored results write an address as if the service had the whole site: "/parts". The patterns here
hold a bare quotation mark, which is escaped in any text from a user, so they match only what the service wrote.
"""

import re

from fabrickb.kb.graph.pages import OWN_PAGES

_ATTRIBUTE = re.compile(rb'(\s(?:href|src|action|formaction|data-copy)=")(?=/(?!/))')  # ' href="' before "/parts"


def rooted_html(page: bytes, root_path: str) -> bytes:
    return _ATTRIBUTE.sub(rb"\g<1>" + root_path.encode(), page)


def rooted_json(text: bytes, root_path: str) -> bytes:
    """The only addresses of ours in JSON are those of citations and search hits."""
    for start in OWN_PAGES:
        text = text.replace(f',"url":"{start}'.encode(), f',"url":"{root_path}{start}'.encode())
    return text
