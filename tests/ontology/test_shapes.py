from collections import Counter
from pathlib import Path

import pytest
from rdflib import OWL, RDF, SH, SKOS, Dataset, URIRef

from fabrickb.kb.catalog.names import fold
from fabrickb.ontology.loader import read_graph, shape_files
from fabrickb.ontology.namespaces import FKB
from fabrickb.ontology.validation import violations

SAMPLES = Dataset()
SAMPLES.parse(Path(__file__).parent.parent / "fixtures" / "shapes.trig")
SHAPES = sorted(
    str(shape).removeprefix(FKB)
    for shape in read_graph(file.read_bytes() for file in shape_files()).subjects(RDF.type, SH.NodeShape)
)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_passes_its_good_sample_and_fails_its_bad_one(shape, graph):
    good, bad = (SAMPLES.graph(URIRef(f"urn:{kind}:{shape}")) for kind in ("good", "bad"))
    assert len(good)
    assert violations(good, graph) == []
    assert {each.shape for each in violations(bad, graph)} == {f"fkb:{shape}"}


def test_the_built_in_knowledge_conforms(graph):
    assert violations(graph) == []


def test_every_term_that_is_used_has_a_definition(graph):
    terms = {node for triple in graph for node in triple if isinstance(node, URIRef) and node.startswith(FKB)}
    assert len(terms) > 150
    assert [term for term in terms if (term, SKOS.definition, None) not in graph] == []


def test_nothing_points_to_a_record_that_is_not_there(graph):
    ours = {node for node in graph.objects() if isinstance(node, URIRef) and node.startswith("urn:fabrickb:")}
    assert ours - set(graph.subjects()) == set(graph.objects(None, OWL.versionIRI))


def test_no_maker_has_two_records_of_one_name(snapshot):
    for records in (snapshot.catalog.parts.values(), snapshot.catalog.hosts.values()):
        names = Counter(
            (each.maker, name)
            for each in records
            for name in set(map(fold, (each.model, *each.order_numbers, *each.aliases)))
        )
        assert [name for name, count in names.items() if count > 1] == []


def test_the_catalog_has_its_promised_size(snapshot):
    orderable = [part for part in snapshot.catalog.parts.values() if part.orderable]
    assert len(snapshot.catalog.hosts) >= 200
    assert len(orderable) >= 400
    assert len({part.maker for part in orderable}) >= 6
