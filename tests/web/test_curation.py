"""The curation pages, and the comparison of fabrics."""

import pytest

SHEET = "# 400G OSFP DR4 Transceiver datasheet\n\nPower consumption: 9 W"


def test_a_new_installations_queue_is_empty(get):
    assert "0 claims" in get("/curation").text


def test_a_curator_is_told_what_was_missing_and_starts_the_part(post, get):
    document = post("/documents", {"rank": "article"}, ("sheet.md", SHEET))
    assert "no part number was found" in document.text
    address, _ = get(document.link("Start a part")).form("Start the part")
    proposal = post(address, {"model": "WLR-400-A"})
    assert "second-hand facts" in proposal.text
    address, values = proposal.form("Record the decision")
    values |= {"action": "accept", "by": "tester", "corrections.protocols": "InfiniBand and Ethernet"}
    refused = post(address, values | {"corrections.rate_gbps": "4000"})
    assert "cannot be 4,000 Gb/s" in refused.texts("//p[@id='field-corrections.rate_gbps-error']")[0]
    accepted = post(address, values)
    assert (accepted.verdict, accepted.link("Check it")) == ("Accepted", "/check?module=WLR-400-A")
    assert "InfiniBand, Ethernet" in get("/parts/WLR-400-A").text


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        ("The MMA4Z00-NS draws 25 W.", "Checks take 25 W as the power of MMA4Z00-NS, in place of 17 W"),
        ("The MMA4Z00-NS draws 5 W.", "changes no verdict: checks keep 17 W"),
        ("DR4 draws 25 W.", "changes no verdict: DR4 is not a part"),
        ("InfiniBand lead times are 30 weeks.", "changes no verdict: checks use only claims on"),
    ],
)
def test_the_form_says_what_accepting_a_claim_will_do(add, get, text, effect):
    add("note.txt", text)
    assert effect in get(get("/curation").link("Decide")).text


@pytest.mark.parametrize(("name", "example"), [("date", "2026-03-31"), ("url", "https://example.com")])
def test_a_refused_detail_gets_an_example_and_no_pattern(post, name, example):
    page = post("/documents", {name: "soon"}, ("sheet.md", SHEET))
    assert (page.status, example in page.text, "^" in page.text) == (400, True, False)


@pytest.mark.parametrize("other", ["Ethernet", "RoCE Ethernet", "RoCEv2"])
def test_two_fabrics_are_compared_by_their_claims(client, get, other):
    rows = client.get("/v1/compare", params={"id": ["InfiniBand", other]}).json()["rows"]
    by_name = {row["property"]: row for row in rows}
    assert all(all(by_name[name]["values"]) for name in ("latency", "tco", "lead_time", "suits"))
    assert by_name["cost_premium"]["conflicts"]
    page = get("/compare", id=["InfiniBand", other]).text
    assert "Sources disagree" in page
    assert "not recorded" not in page


def test_a_comparison_has_the_users_claims_but_not_rejected_ones(add, client, knowledge):
    def latencies():
        rows = client.get("/v1/compare?id=InfiniBand&id=Ethernet").json()["rows"]
        return str(next(row["values"][0] for row in rows if row["property"] == "latency"))

    add("lab.txt", "InfiniBand latency is 7 µs.")
    assert "7 µs" in latencies()
    knowledge.curator.decide_claim(knowledge.claim_index.claims("lab.txt")[0].id, "reject", "tester", None, {})
    assert "7 µs" not in latencies()
