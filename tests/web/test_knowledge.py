"""The catalog, concepts, conflicts, documents, curation and SPARQL."""

import csv
import io
from itertools import combinations

import pytest

from fabrickb.api.web.neighbours import neighbour_pictures
from fabrickb.api.web.scales import Axis

DATASHEET = """\
# WLR-400-DR4 400G QSFP-DD DR4 Transceiver

| Parameter | Value |
|---|---|
| Manufacturer | Walrus Optics |
| Protocol | Ethernet |
| Connector | MPO-12/APC |
| Reach | 500 m |
| Power consumption | 10 W |
"""


def rows_of(client, address):
    return list(csv.DictReader(io.StringIO(client.get(address).content.decode("utf-8-sig"))))


@pytest.mark.parametrize(("path", "api", "name"), [("/parts", "/v1/parts", "part"), ("/hosts", "/v1/hosts", "host"), ("/hosts/QM9700", "/v1/hosts/QM9700/parts", "part"), ("/parts/MMA4Z00-NS", "/v1/parts/MMA4Z00-NS/hosts", "host")])  # fmt: skip
def test_a_list_is_the_apis_and_its_csv_is_whole(path, api, name, get, client):
    expected = [
        each[name] for each in client.get(api, params={"protocol": "infiniband", "limit": 1000}).json()["items"]
    ]
    page = get(get(path, protocol="infiniband", limit=1).link("Next"))
    assert page.texts("//tbody//th/a") == expected[1:2]
    assert [row[name] for row in rows_of(client, page.link("Download CSV"))] == expected


def test_a_record_shows_its_evidence_and_what_is_not_recorded(get, client):
    page, record = get("/hosts/QM9700"), client.get("/v1/hosts/QM9700").json()
    assert {each["url"] for each in record["sources"] if each["url"]} <= set(page.texts("//a/@href"))
    unrated = next(each for each in client.get("/v1/parts?kind=aoc").json()["items"] if each["max_power_w"] is None)
    assert "Max power (W) not recorded" in get(f"/parts/{unrated['id']}").text
    assert "clear the filters" in get("/parts", q="no such thing").text


@pytest.mark.parametrize("named", [{"host": ["QM9700", "SN5600"]}, {"part": ["MMA4Z00-NS-T"]}, {"host": ["ConnectX-7", "nothing"], "part": ["MMA4Z00-NS400", "none"]}])  # fmt: skip
def test_each_cell_of_the_matrix_is_the_checks_verdict(named, get, client, check):
    page = get("/matrix", **named, limit=1000)
    cells = rows_of(client, page.link("Download CSV"))
    assert [cell["verdict"] for cell in cells] == [check(cell["part"], cell["host"]).verdict for cell in cells]
    assert page.of("matrix", "/td//a") == [cell["verdict"].capitalize() for cell in cells]
    assert len(cells) > 3


def test_every_concepts_picture_holds_its_boxes_apart(knowledge, get):
    for id in knowledge.snapshot.concepts:
        for picture in neighbour_pictures(knowledge.browser.concept(id)):
            boxes = [picture.centre, *picture.boxes]
            assert all(0 <= b.x <= picture.width - b.width and 0 <= b.y <= picture.height - b.height for b in boxes), id
            assert all(abs(a.x - b.x) >= a.width or abs(a.y - b.y) >= a.height for a, b in combinations(boxes, 2)), id
    assert "/concepts/pause-storm" in get("/concepts/PFC").of("wide", "//@href")


def test_conflicting_figures_share_one_scale(get):
    page = get("/conflicts")
    card = "//section[h2 = 'DAC: reach']"
    places = [float(each.rstrip("%")) for each in page.texts(f"{card}//circle/@cx")]
    assert max(places) / min(places) == pytest.approx(30 / 3)
    assert "up to 30 m Refuted" in page.texts(card)[0]


@pytest.mark.parametrize("figures", [[0], [4.5, 9], [0.001], [-3, 7], [2048, 256], [1e14]])
def test_an_axis_holds_its_figures_with_a_few_ticks(figures):
    axis = Axis.holding(figures)
    assert all(0 <= axis.at(each) <= 100 for each in figures)
    assert 2 <= len(axis.ticks) <= 6


def test_a_datasheet_is_added_corrected_accepted_and_deleted(post, get):
    document = post("/documents", {"rank": "maker"}, ("sheet.md", DATASHEET))
    proposal = get(get(document.link("Curate")).link("Decide"))
    address, values = proposal.form("Record the decision")
    values |= {"action": "accept", "by": "tester"}
    refused = post(address, values | {"corrections.polish": "wavy"})
    assert (refused.status, refused.form("Record the decision")[1]["corrections.polish"]) == (400, "wavy")
    assert get("/parts/WLR-400-DR4").status == 404

    assert post(address, values | {"corrections.max_power_w": "12", "corrections.connector": ""}).verdict == "Accepted"
    assert "Max power (W) 12" in get("/parts/WLR-400-DR4").text
    assert "0 proposed parts" in get("/curation").text
    assert "1 proposed part" in get("/curation", status="accepted").text

    assert "no documents yet" in post(*get(document.link("Delete")).form("Delete")).text
    assert get("/parts/WLR-400-DR4").status == 404


def test_only_what_was_changed_is_recorded_as_a_correction(add, get, post, knowledge):
    add("note.txt", "InfiniBand lead times are 30 to 40 weeks.")
    address, values = get(get("/curation").link("Decide")).form("Record the decision")
    assert post(address, values).status == 422
    post(address, values | {"action": "reject", "by": "tester", "corrections.max": "45"})
    (claim,) = knowledge.claim_index.claims("note.txt")
    assert (claim.status, claim.decision.corrections) == ("rejected", {"max": 45})


def test_a_large_document_is_a_job_that_ends_in_its_page_or_its_error(post, get, settings, client):
    settings.job_threshold_bytes = 10

    def outcome(file):
        page = post("/documents", file=file)
        while "refresh" in page.reply.headers:
            page = get(page.reply.url.path)
        return page

    assert "was added" in outcome(("long.txt", "Pause storms stall a fabric.")).text
    assert "was not added" in outcome(("broken.pdf", b"%PDF-1.4 and nothing more")).alert


def test_a_documents_bad_details_are_explained(post):
    page = post("/documents", {"url": "javascript:alert(1)"}, ("a.txt", "Some text."))
    assert (page.status, "url" in page.alert, "no documents yet" in page.text) == (400, True, True)


def test_the_query_box_shows_each_kind_of_result(get):
    assert get("/query", query="ASK { c:pfc a fkb:Fabric }").texts("//*[@id='result']") == ["No"]
    assert "Nothing matches" in get("/query", query="SELECT ?x { c:pfc fkb:none ?x }").text
    assert "the first 500" in get("/query", query="SELECT * { ?s a ?o } LIMIT 501").text
    assert "updates are not accepted" in get("/query", query="DELETE WHERE { ?s ?p ?o }").alert


def test_the_download_of_a_result_keeps_text_as_text(get, client):
    query = 'SELECT ?x { VALUES ?x { "=1+1" "-A1" -1.5 "=2"^^xsd:integer "é, too" c:pfc } }'
    saved = client.get(get("/query", query=query).link("Download as CSV"))
    assert saved.headers["content-disposition"] == 'attachment; filename="result.csv"'
    assert saved.content.decode("utf-8-sig").splitlines() == ["x", "'=1+1", "'-A1", "-1.5", "'=2", '"é, too"', "c:pfc"]
    assert "SELECT" in get("/query/result.csv", query="ASK {}").text


def test_the_ontology_page_defines_every_term_and_draws_the_classes(get, snapshot):
    page = get("/ontology")
    rows = {row.get("id"): row.text_content() for row in page.tree.xpath("//tr[@id]")}
    terms = list(snapshot.triples.under("urn:fabrickb:term:"))
    assert len(terms) == len(rows) > 300
    assert [term.id for term in terms if term.text("definition") not in rows[f"term-{term.id}"]] == []
    assert "Disjoint with Host" in rows["term-Part"]
    assert "Inverse of hasVariant" in rows["term-variantOf"]
    assert {"Hardware", "PassiveCopper", "Switch"} <= set(
        page.texts("//svg[@aria-label='The classes of hardware']//text")
    )
    assert {"maker", "PortGroup", "cage"} <= set(page.texts("//svg[@aria-label='How a host is described']//text"))
    targets = set(page.texts("//@id"))
    assert [link for link in page.texts("//a/@href") if link.startswith("#") and link[1:] not in targets] == []
