"""A snapshot that reuses earlier ones, held against one that is built from nothing."""

import gc
import weakref
from contextlib import closing
from dataclasses import fields, is_dataclass

import pytest

from fabrickb.ingest.imports.importer import remove_import
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.own import is_imported
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.catalog.precedence import names_of, superseded_records
from fabrickb.kb.compatibility.results import CheckRequest
from fabrickb.kb.documents.curation.evidence import HEAD
from fabrickb.kb.graph.provenance import Provenance
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.snapshots import Snapshots

COLUMNS = "part,maker,kind,form_factor,rates,max_power_w\n"
PARTS = COLUMNS + "EX-200,Example,transceiver,QSFP56,HDR,4.5\nEX-100,Example,transceiver,QSFP28,100GbE,3\n"
ALIKE = "part,maker,kind,form_factor,rates,length_m\n"
ALIKE += "".join(f"AL-{number},NVIDIA,dac,QSFP28,100GbE,{1 + number % 2}\n" for number in range(9, 0, -1))
SERIES = """part:dac a fkb:PassiveCopper ; fkb:model "EX-DAC" ; fkb:maker "EXAMPLE" ; fkb:protocol c:infiniband ;
    fkb:rate c:hdr ; fkb:plug [ fkb:formFactor c:qsfp56 ] .
part:two a fkb:Variant ; fkb:variantOf part:dac ; fkb:model "EX-DAC-2M" ; fkb:lengthM 2 .
part:one a fkb:Variant ; fkb:variantOf part:dac ; fkb:model "EX-DAC-1M" ; fkb:lengthM 1 ."""
SHEET = "# WLR-400-DR4X 400G OSFP DR4 Transceiver\n\n| Parameter | Value |\n|---|---|\n| Manufacturer | Walrus |\n"
SHEET += "| Heat sink | Flat top |\n| Protocols | InfiniBand NDR |\n| Max power consumption | 8.5 W |\n"
MODULES = ("EX-200", "Example EX-200", "EX-100", "EX-DAC-2M", "OURS-1", "MMA4Z00-NS", "QSFP-100G-SR4-S", "EX-20O")
MODULES += ("WLR-400-DR4X", "MMA1B00-C100D")
ACCEPT = {"action": "accept", "by": "tester"}


def plain(value, catalog, whole=False):
    """A record as values that compare. A concept that it points to must be the catalog's very own object."""
    if isinstance(value, Concept | Part | Host) and not whole:
        assert not isinstance(value, Concept) or catalog.concepts[value.id] is value
        return value.id
    if isinstance(value, Provenance):
        return value.entries
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name), catalog) for field in fields(value) if field.init}
    if isinstance(value, dict):
        return [(plain(key, catalog), plain(item, catalog)) for key, item in value.items()]
    return [plain(item, catalog) for item in value] if isinstance(value, list | tuple) else value


def statements(node):
    """What is said of a node, with its blank nodes written out."""
    return {name: list(map(term, values)) for name, values in node.values.items()}


def term(value):
    return value if isinstance(value, str) else value.iri if ":" in value.iri else statements(value)


def contents(snapshot):
    catalog, triples = snapshot.catalog, snapshot.triples
    records = [*catalog.parts.values(), *catalog.hosts.values(), *catalog.superseded]
    found = {
        "version": snapshot.version,
        "records": [plain(record, catalog, whole=True) for record in (*records, *catalog.concepts.values())],
        "nodes": {node.iri: statements(node) for node in triples.under("")},
        "classes": {node.iri: list(map(term, triples.of_class(node.iri))) for node in triples.under("urn:fabrickb:t")},
        "statements": plain([catalog.statements.all, catalog.own.all], catalog),
        "candidates": plain(snapshot.checker.candidates.parts, catalog),
        "checks": [
            snapshot.checker.check(CheckRequest(name, host)) for name in MODULES for host in ("QM8700", "SN2700")
        ],
    }
    for name in ("superseded", "corrections", "members", "other_builds", "makers"):
        found[name] = plain(getattr(catalog, name), catalog)
    names = [*MODULES, *(name for record in records for name in (record.id, *names_of(record)))]
    for kind, index in (("parts", catalog.part_names), ("hosts", catalog.host_names)):
        found[kind] = [(plain(index.get(name), catalog), index.is_own(name)) for name in names]
        found[f"{kind} suggested"] = list(map(index.suggest, MODULES))
    return found


def assert_as_if_built_whole(snapshot):
    reused, whole = contents(snapshot), contents(Snapshot(snapshot.extra))
    assert [name for name in whole if reused[name] != whole[name]] == []
    return reused


def test_imports_that_come_and_go(load, knowledge, root):
    catalog = knowledge.builtin.catalog
    part = next(part for part in catalog.parts.values() if part.generated and part.maker.id == "cisco")
    load(PARTS, "a.csv")
    load(SERIES, "series.ttl")
    load(ALIKE, "alike.csv")
    load("Transceiver,Switch\nAL-7,SN2700\n", "listed.csv", maker="NVIDIA")
    load(COLUMNS + "EX-200,Other,transceiver,QSFP56,HDR,5\n", "rival.csv")
    load(COLUMNS + f"{part.model},Cisco,transceiver,QSFP28,100GbE,3\nMMA4Z00-NS,NVIDIA,dac,QSFP56,HDR,1\n", "same.csv")
    load("alias,part\nOURS-1,EX-100\n", "names.csv")
    load("part,host,result\nEX-100,SN2700,failed\nMMA4Z00-NS,,banned\n", "lab.csv")
    load((root / "examples" / "own-hardware.yaml").read_bytes(), "own.yaml")
    first = knowledge.snapshot
    held = assert_as_if_built_whole(first)
    assert "AL-7" in [part.model for part in first.checker.candidates.parts]
    assert {record.model for record in first.catalog.superseded} >= {part.model, "MMA4Z00-NS"}

    load("part,protocols,max_power_w\nQSFP-100G-SR4-S,both,2.25\n", "fix.csv", correction=True)
    load(PARTS.replace("4.5", "9"), "a.csv", replace=True)
    remove_import(knowledge, "same.csv")
    assert_as_if_built_whole(knowledge.snapshot)
    assert contents(first) == held


def test_decisions_among_imports(load, knowledge, client):
    load(PARTS, "a.csv")
    load(SERIES, "series.ttl")
    for name, text in (("sheet.md", SHEET), ("lab.txt", "The MMA1B00-C100D draws 4 W. The EX-200 draws 7 W.")):
        client.post("/v1/documents", files={"file": (name, text)})
    for kind, query in (("proposals", "status=proposed"), ("claims", "source=lab.txt")):
        for item in client.get(f"/v1/{kind}?{query}").json()["items"]:
            assert client.post(f"/v1/{kind}/{item['id']}/decision", json=ACCEPT).status_code == 200
    load(COLUMNS + "EX-300,Example,transceiver,QSFP56,HDR,5\n", "b.csv")
    named = knowledge.snapshot.catalog.part_names.get
    assert [named(name)[0].max_power_w for name in ("EX-200", "MMA1B00-C100D", "WLR-400-DR4X")] == [7, 4, 8.5]
    assert_as_if_built_whole(knowledge.snapshot)
    with closing(KnowledgeBase(knowledge.settings, knowledge.builtin)) as replica:
        assert replica.snapshot.extra == knowledge.snapshot.extra
        assert replica.snapshot.version == knowledge.snapshot.version


@pytest.mark.parametrize(
    "turtle",
    [
        'c:nvidia skos:altLabel "Envy" .',
        'c:own-1 a fkb:Organisation ; skos:prefLabel "Kin" ; skos:broader c:nvidia .',
        "[] a fkb:Rate ; fkb:protocol c:ethernet ; fkb:gbps 7 ; fkb:lanes 1 ; fkb:laneGbps 7 .",
    ],
)
def test_a_text_that_changes_more_than_records_is_built_whole(turtle, snapshot):
    changed = Snapshots(snapshot).of([("more", (HEAD + turtle).encode())])
    assert changed.concepts["nvidia"] is not snapshot.concepts["nvidia"]


def test_looking_only_at_shared_names_misses_no_record_that_gives_way(load, knowledge):
    load(COLUMNS + "mma4z00 ns,NVIDIA,dac,QSFP56,HDR,1\n")
    catalog = knowledge.snapshot.catalog
    assert (
        superseded_records([*catalog.parts.values(), *catalog.hosts.values(), *catalog.superseded])
        == catalog.superseded
    )
    assert [fold(record.model) for record in catalog.superseded if is_imported(record)] == ["MMA4Z00NS"]


def test_other_files_are_not_read_again_and_a_deleted_one_is_freed(load, knowledge):
    load(PARTS, "a.csv")
    with closing(KnowledgeBase(knowledge.settings, knowledge.builtin)) as replica:
        parts = [base.snapshot.catalog.part_names.get("EX-200") for base in (knowledge, replica)]
        load(COLUMNS + "EX-300,Example,transceiver,QSFP56,HDR,5\n", "b.csv")
        load("part,max_power_w\nQSFP-100G-SR4-S,2.25\n", "fix.csv", correction=True)
        gc.collect()
        replica.refresh()
        assert [base.snapshot.catalog.part_names.get("EX-200") for base in (knowledge, replica)] == parts
    maker = weakref.ref(parts[0][0].maker)
    del parts, replica
    for name in ("a.csv", "b.csv"):
        remove_import(knowledge, name)
    gc.collect()
    assert maker() is None


def test_a_replica_sees_a_file_replaced_within_the_second(load, knowledge, monkeypatch):
    monkeypatch.setattr("fabrickb.ingest.imports.importer.timestamp", lambda: "2026-01-01T00:00:00+00:00")
    load("part\nMMA4Z00-NS\n", defaults={"result": "approved"})
    with closing(KnowledgeBase(knowledge.settings, knowledge.builtin)) as replica:
        load("part\nMMA4Z00-NS\n", defaults={"result": "banned"}, replace=True)
        replica.refresh()
        assert [result.says for result in replica.snapshot.catalog.own.all] == ["banned"]
