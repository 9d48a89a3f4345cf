"""What each role is offered."""

import re
from urllib.parse import urlsplit

import pytest

DATASHEET = """\
# WLR-400-DR4 400G QSFP-DD DR4 Transceiver

| Parameter | Value |
|---|---|
| Reach | 500 m |
| Power consumption | 10 W |

InfiniBand lead times are 30 to 40 weeks.
"""
BILL = "/plans/bom?server=DGX-H100&switch=QM9700&nodes=4&length_m=5"


@pytest.mark.parametrize("roles", [[], ["review"], ["curate"]], ids=str)
def test_a_key_is_offered_only_what_it_may_do(roles, add, client, get, knowledge):
    document = add("sheet.md", DATASHEET)
    decisions = get("/curation").texts("//main//a[. = 'Decide']/@href")
    assert {each.split("/")[2] for each in decisions} == {"parts", "claims"}
    client.post("/sign-in", data={"key": knowledge.keys.create("buyer", roles).key})

    offered, own = set(), f"/documents/{document.id}"
    for path in ("/", "/ask?q=Who+won", "/documents", own, f"{own}/delete", "/curation", *decisions, BILL):
        page = get(path)
        assert page.status == 200, path
        offered |= {("POST", form.action or path) for form in page.tree.forms if form.method == "POST"}
        offered |= {("GET", urlsplit(each).path) for each in page.texts("//a/@href") if each.startswith("/")}
        assert "curate" in roles or not any(re.match("Delete|Decide", each) for each in page.texts("//a")), path
    policies = client.app.state.policies
    assert {policies.policy_for(*route).role for route in offered} == {None, "read", *roles}
    assert "500" in get(decisions[0]).text
