"""The screen and the writer of imports, held against pySHACL and rdflib."""

import random
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from rdflib import RDF, RDFS, SH, XSD, BNode, Dataset, Literal, URIRef

from fabrickb.ingest.imports.cells import Vocabulary
from fabrickb.ingest.imports.draft import FKB, Draft, concept_node
from fabrickb.ingest.imports.entries import Problems
from fabrickb.ingest.imports.reader import read_into
from fabrickb.ingest.imports.writing import turtle_of
from fabrickb.kb.imports.model import ImportOptions
from fabrickb.kb.settings import Settings
from fabrickb.ontology.screening import doubted_nodes, screened_violations
from fabrickb.ontology.validation import shape_graph, violations

SAMPLES = Dataset()
SAMPLES.parse(Path(__file__).parent.parent / "fixtures" / "shapes.trig")
ODD_VALUES = [
    *map(Literal, (0, -1, 3, 4, True, False, "", "x", "y" * 600, Decimal("0.5"), 2.0, date(2026, 1, 2), "passed")),
    Literal("four", datatype=XSD.integer),
    Literal("word", lang="en"),
    *map(concept_node, ("osfp", "ethernet", "nvidia", "no-such-thing")),
    URIRef("https://example.com/a(b)"),
    FKB.SecondHand,
    BNode(),
]
AWKWARD = """part:a a fkb:PassiveCopper ; fkb:model "EX \\"1\\" \\\\ ü" ; fkb:maker "Example Cables" ; fkb:lengthM 1 ;
    fkb:orderNumber "Z-9", "A-1" ; fkb:protocol c:infiniband, c:ethernet ; fkb:withdrawn true ; fkb:maxPowerW 0.25 ;
    fkb:evidence [ fkb:source <https://example.com/a.pdf#page=2> ], [ fkb:covers fkb:plug, fkb:protocol ] .
part:b a fkb:Variant ; fkb:variantOf part:a ; fkb:model "EX-2M" ; fkb:lengthM 2 .
host:c a fkb:Switch ; fkb:model "EX-SW" ; fkb:maker c:nvidia ; fkb:portGroup [ fkb:protocol c:ethernet ;
    fkb:ethernetGbps 100, 25, 2.5 ; fkb:layout [ fkb:links 4 ; fkb:gbps 25 ], [ fkb:links 1 ; fkb:gbps 100 ] ] .
[] a fkb:OwnResult ; fkb:ownResult "banned" ; fkb:partName "EX-2M" ; fkb:recordedOn "2026-01-02" ."""


@pytest.fixture
def drafted(snapshot):
    def drafted(name, data):
        draft = Draft("0" * 16, name, Vocabulary(snapshot.catalog), Problems())
        read_into(draft, data, ImportOptions(), Settings())
        assert not draft.problems.errors
        return draft

    return drafted


@pytest.fixture
def example(drafted, root):
    return drafted("own.yaml", (root / "examples" / "own-hardware.yaml").read_bytes())


def said_in(graph):
    said = {}
    for subject, path, value in graph:
        said.setdefault(subject, {}).setdefault(path, []).append(value)
    return said


def types_in(graph):
    return lambda node: graph.objects(node, RDF.type)


def test_every_bad_sample_is_doubted(graph):
    for shape in shape_graph().subjects(RDF.type, SH.NodeShape):
        bad = SAMPLES.graph(URIRef(f"urn:bad:{shape.removeprefix(FKB)}"))
        assert doubted_nodes(said_in(bad), types_in(graph)), shape


def test_the_screen_knows_every_kind_of_target():
    used = {str(name).removeprefix(str(SH)) for name in shape_graph().predicates()}
    assert {name for name in used if name.startswith("target")} == {"targetClass", "targetObjectsOf"}


def test_a_good_import_needs_no_second_look(example, drafted, graph):
    for draft in (example, drafted("own.ttl", AWKWARD.encode())):
        assert doubted_nodes(draft.said, types_in(graph)) == []


@pytest.mark.parametrize("seed", range(6))
def test_the_screen_lets_no_fault_through(seed, example, drafted, graph):
    chance, draft = random.Random(seed), example if seed % 2 else drafted("own.ttl", AWKWARD.encode())
    for node in chance.sample(list(draft.said), len(draft.said) * 2 // 3):
        path = chance.choice([*draft.said[node], FKB.hostName, FKB.lanes])
        if chance.random() < 0.3:
            draft.said[node].setdefault(path, {})[chance.choice(ODD_VALUES)] = None
        else:
            draft.replace(node, path, chance.choice([*ODD_VALUES, None, None, None]))
    expected = violations(draft.graph(), graph)
    assert expected
    assert screened_violations(draft.said, types_in(graph)) == expected


def test_data_with_classes_of_its_own_is_all_doubted(example, graph):
    example.said[FKB.Source] = {RDFS.subClassOf: {FKB.Part: None}}
    assert doubted_nodes(example.said, types_in(graph)) == list(example.said)


def test_an_import_is_written_as_earlier_releases_stored_it(example, drafted):
    for draft in (example, drafted("own.ttl", AWKWARD.encode())):
        assert turtle_of(draft.said) == draft.graph().serialize(format="turtle")
