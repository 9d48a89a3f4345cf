"""A plain query sees what the service uses, for built-in records and a user's alike, and can tell what was derived."""

import subprocess
import sys
from collections import defaultdict

import pyoxigraph as ox
import pytest
from support.queries import select

from fabrickb.kb.base.paging import MAX_LIMIT, Paging
from fabrickb.kb.browse.browser import Browser
from fabrickb.kb.browse.filters import HostFilter, PartFilter
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.snapshot import Snapshot
from fabrickb.ontology.namespaces import CONCEPT, HOST, PART, PREFIXES

# A form factor that is one speed of another, such as OSFP800, is listed as that other.
SHAPE = "?form . ?form skos:prefLabel ?v FILTER NOT EXISTS { ?form fkb:shape [] }"
# For each filter, what follows ?x in the pattern that binds its value ?v. A filter's min_ and max_ use its pattern.
SHARED = {
    "q": "fkb:summary ?v",
    "maker": "fkb:maker/skos:prefLabel ?v",
    "kind": "fkb:kind/skos:notation ?v",
    "protocol": "fkb:protocol ?p BIND (STRAFTER(STR(?p), STR(c:)) AS ?v)",
    "rate": "fkb:rate/skos:prefLabel ?v",
    "rate_gbps": "fkb:topGbps ?v",
    "power_w": "fkb:maxPowerW ?v",
    "order_number": "fkb:orderNumber ?v",
    "evidence_level": "fkb:evidenceLevel/skos:notation ?v",
}
OF_PARTS = SHARED | {
    "protocol": "fkb:model [] . { ?x fkb:protocol ?p } UNION { ?x fkb:kind c:fiber VALUES ?p { c:infiniband c:ethernet } }"
    " BIND (STRAFTER(STR(?p), STR(c:)) AS ?v)",
    "form_factor": f"fkb:plug/fkb:formFactor {SHAPE}",
    "heat_sink": "fkb:plug/fkb:heatSink/skos:notation ?v",
    "lane_gbps": "fkb:plug/fkb:laneGbps ?v",
    "lanes": "fkb:plug/fkb:lanes ?v",
    "links": "fkb:plug/fkb:links ?v",
    "legs": "fkb:legs ?v",
    "orderable": "fkb:orderable ?v",
    "withdrawn": "fkb:model [] BIND (EXISTS { ?x fkb:withdrawn true } AS ?v)",
    "variant_of": "fkb:variantOf ?p BIND (STRAFTER(STR(?p), STR(part:)) AS ?v)",
    "far_form_factor": f"fkb:farPlug/fkb:formFactor {SHAPE}",
    "far_heat_sink": "fkb:farPlug/fkb:heatSink/skos:notation ?v",
    "optical_standard": "fkb:opticalStandard ?s . ?s skos:prefLabel ?v FILTER NOT EXISTS { ?s fkb:opticalStandard [] }",
    "optic_type": "fkb:opticType/skos:prefLabel ?v",
    "fiber": "fkb:fiberMode/skos:notation ?v",
    "fiber_grade": "fkb:fiberGrade/skos:prefLabel ?v",
    "connector": "fkb:connector ?c . ?c skos:prefLabel ?v FILTER NOT EXISTS { ?x fkb:connector/skos:broader ?c }",
    "polish": "fkb:polish/skos:notation ?v",
    "reach_m": "fkb:longestReachM ?v",
    "length_m": "fkb:lengthM ?v",
}
OF_HOSTS = SHARED | {
    "form_factor": "fkb:cage/skos:prefLabel ?v",
    "heat_sink": "fkb:heatSink/skos:notation ?v",
    "lane_gbps": "fkb:laneGbps ?v",
    "family": "fkb:family/skos:prefLabel ?v",
    "cages": "fkb:cages ?v",
}
LISTS = {"Part": (PartFilter, OF_PARTS, PART), "Host": (HostFilter, OF_HOSTS, HOST)}
FILTERS = [(kind, name) for kind, (model, *_) in LISTS.items() for name in model.model_fields if name not in Paging.model_fields]  # fmt: skip
MOST_VALUES = 25


@pytest.fixture(scope="module")
def listed(extended):
    browser = Browser(extended)

    def listed(kind, /, **wanted):
        model, _, namespace = LISTS[kind]
        page_of, items = browser.parts if kind == "Part" else browser.hosts, []
        while True:
            page = page_of(model(limit=MAX_LIMIT, offset=len(items), **wanted))
            items += page.items
            if len(items) == page.total:
                return {namespace + item.id: item for item in items}

    return listed


@pytest.mark.parametrize(("kind", "name"), FILTERS)
def test_a_query_finds_the_records_that_a_filter_lists(kind, name, listed, served_extended):
    bound, bare = name.split("_", 1) if name.startswith(("min_", "max_")) else (None, name)
    pattern = f"?x a fkb:{kind} ; {LISTS[kind][1][bare]}"
    found = defaultdict(set)
    for record, value in select(served_extended, f"SELECT ?x ?v {{ {pattern} }}"):
        found[value].add(record)
    if name == "q":
        assert {(iri, text) for text, iris in found.items() for iri in iris} == {
            (iri, item.summary) for iri, item in listed(kind).items()
        }
        return
    assert found
    values = sorted(found)
    for value in values[:: len(values) // MOST_VALUES + 1]:
        if bound:
            query = f"SELECT ?x {{ {pattern} FILTER (?v {'>=' if bound == 'min' else '<='} {value}) }}"
            queried = {record for (record,) in select(served_extended, query)}
        else:
            queried = found[value].union(*(found[other] for other in values if is_spelt_alike(name, value, other)))
        assert queried == set(listed(kind, **{name: value})), value
    with_a_value = {iri for iri, item in listed(kind).items() if value_in_list(item, bare) not in (None, [])}
    if name == "protocol" and kind == "Part":
        with_a_value |= set(listed(kind, kind="fiber"))
    assert set().union(*found.values()) == with_a_value


def is_spelt_alike(name, value, other):
    return name == "order_number" and fold(value) == fold(other)


def value_in_list(item, name):
    fields = (name, f"{name}s", f"max_{name}", name.replace("family", "families"))
    return next(getattr(item, field) for field in fields if hasattr(item, field))


def test_a_class_holds_the_records_that_the_service_has(extended, listed, served_extended):
    def members(name):
        return {iri for (iri,) in select(served_extended, f"SELECT ?x {{ ?x a fkb:{name} }}")}

    assert members("Concept") == {CONCEPT + id for id in extended.concepts}
    assert (members("Part"), members("Host")) == (set(listed("Part")), set(listed("Host")))
    assert members("PassiveCopper") == set(listed("Part", kind="dac"))
    assert members("Cable") == {iri for kind in ("dac", "acc", "aec", "aoc") for iri in listed("Part", kind=kind)}
    assert members("Adapter") == {iri for kind in ("nic", "dpu") for iri in listed("Host", kind=kind)}
    assert members("Switch") == set(listed("Host", kind="switch"))


def test_a_users_length_inherits_and_says_so(served_extended):
    query = """SELECT ?basis { [] fkb:model "EX-DAC-2M" ; a fkb:PassiveCopper ; fkb:protocol c:infiniband ;
        fkb:derived [ fkb:derivedProperty fkb:protocol ; fkb:derivedValue c:infiniband ; fkb:basis ?basis ] ;
        fkb:plug [ fkb:lanes 4 ; fkb:derived [ fkb:derivedProperty fkb:lanes ; fkb:basis fkb:FromFormFactor ] ] }"""
    assert select(served_extended, query) == [("urn:fabrickb:term:FromFamily",)]


def test_a_superseded_record_only_points_to_its_successor(extended, served_extended):
    ((old, new),) = extended.catalog.superseded.items()
    said = select(served_extended, f"SELECT ?o {{ <{HOST}{old.id}> ?p ?o }}")
    assert set(said) == {("urn:fabrickb:term:SupersededRecord",), (HOST + new.id,)}


def test_exactly_the_stated_statements_have_no_mark(snapshot, served):
    stated = ox.Store()
    for _, text in snapshot.turtle:
        stated.load(text, ox.RdfFormat.TURTLE)
    counting = "SELECT ?p (COUNT(*) AS ?n) {{ ?s ?p ?o {} }} GROUP BY ?p"
    unmarked = """MINUS { ?p a fkb:DerivedProperty }
        MINUS { ?s fkb:derived [ fkb:derivedProperty ?p ; fkb:derivedValue ?o ] }
        MINUS { ?s a fkb:Derivation }
        MINUS { [] fkb:derivedProperty fkb:reach ; fkb:derivedValue ?s ; fkb:basis fkb:FromStandard }
        FILTER (?p != fkb:derived)"""
    assert dict(select(served, counting.format(unmarked))) == dict(select(stated, counting.format("")))


def test_a_figure_that_the_service_does_not_use_is_replaced_and_kept_in_the_mark():
    more = b"<urn:fabrickb:part:MMA4Z00-NS> <urn:fabrickb:term:maxPowerW> 99 ."
    graph = Snapshot([("more.ttl", more)], generated=False).graph()
    assert select(graph, "SELECT ?w { part:MMA4Z00-NS fkb:maxPowerW ?w }") == [("99",)]
    assert graph.query("ASK { part:MMA4Z00-NS fkb:derived/fkb:replacedValue ?w FILTER (?w < 99) }", prefixes=PREFIXES)


def test_a_check_derives_nothing():
    script = """import sys
from fabrickb.kb.knowledge import Snapshot
Snapshot(generated=False).prepare()
print([name for name in sys.modules if "deriv" in name and name.startswith("fabrickb")])"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
