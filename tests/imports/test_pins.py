"""A result stays with the part and the host that its names meant."""

import re

import pytest

from fabrickb.ingest.imports.importer import remove_import
from fabrickb.kb.catalog.pins import PinIndex, pin_of

PASS = "part,host,result,date\nEX-200,QM8700,passed,2025-03-01\n"


def part(maker, number="EX-200"):
    return f"part,maker,kind,form_factor,rates,max_power_w\n{number},{maker},transceiver,QSFP56,HDR,4.5\n"


def host(maker):
    return f"host,maker,rates,count,form_factor\nLAB-32,{maker},HDR,32,QSFP56\n"


def said(report):
    return " ".join(map(str, report.warnings))


@pytest.fixture
def verdict(check):
    return lambda module, host="QM8700": check(module, host).verdict


def test_a_pass_stays_with_its_maker_while_a_rival_comes_and_the_part_goes(load, knowledge, verdict):
    load(part("Walrus"), "walrus.csv")
    load(PASS, "lab.csv")
    assert "stays with Walrus EX-200" in said(load(part("Heron"), "heron.csv"))
    assert (verdict("Walrus EX-200"), verdict("Heron EX-200")) == ("compatible", "conditional")
    assert verdict("EX-200") != "compatible"
    assert "does not hold for Heron EX-200" in said(remove_import(knowledge, "walrus.csv"))
    assert load(PASS, "lab.csv").status == "unchanged"
    load(PASS + "MMA1T00-HS,QM8700,passed,\n", "lab.csv", replace=True)
    assert (verdict("EX-200"), verdict("Heron EX-200")) == ("conditional", "conditional")
    load(part("Walrus"), "again.csv")
    assert verdict("Walrus EX-200") == "compatible"


@pytest.mark.parametrize("history", ["part first", "result first", "stored without pins"])
def test_a_pass_does_not_follow_a_file_to_another_maker(history, load, verdict, monkeypatch):
    if history == "result first":
        load(PASS, "lab.csv")
        assert "now holds for Walrus EX-200" in said(load(part("Walrus")))
    else:
        load(part("Walrus"))
        with monkeypatch.context() as patch:
            if history == "stored without pins":
                patch.setattr("fabrickb.ingest.imports.importer.pin_results", lambda *_: None)
            load(PASS, "lab.csv")
    assert (load(PASS, "lab.csv").status, verdict("EX-200")) == ("unchanged", "compatible")
    assert "is of Walrus EX-200" in said(load(part("Heron"), replace=True))
    assert verdict("EX-200") == "conditional"


def test_a_deletion_pins_what_was_stored_without_pins(load, knowledge, verdict, monkeypatch):
    load("alias,part\nITEM-7,MMA1T00-HS\n")
    with monkeypatch.context() as patch:
        patch.setattr("fabrickb.ingest.imports.importer.pin_results", lambda *_: None)
        load("part,result,date,rate_gbps\nITEM-7,banned,2025-01-02,53.5\n", "bans.csv")
    stored = knowledge.imports.turtle("bans.csv")
    remove_import(knowledge, "own.csv")
    assert verdict("MMA1T00-HS") == verdict("ITEM-7") == "incompatible"
    assert re.sub(r".*meantPart.*\n", "", knowledge.imports.turtle("bans.csv")) == stored


def test_a_ban_does_not_follow_an_alias(load, verdict):
    load(part("Walrus"), "walrus.csv")
    load("alias,part\nITEM-7,MMA1T00-HS\n")
    load("part,result\nITEM-7,banned\n", "bans.csv")
    assert "stays with NVIDIA MMA1T00-HS" in said(load("alias,part\nITEM-7,EX-200\n", replace=True))
    assert (verdict("MMA1T00-HS"), verdict("EX-200")) == ("incompatible", "conditional")


def test_a_pass_stays_with_its_host(load, verdict):
    load(part("Walrus"), "walrus.csv")
    load(host("Walrus"))
    load(PASS.replace("QM8700", "LAB-32"), "lab.csv")
    assert verdict("EX-200", "LAB-32") == "compatible"
    assert "does not hold for Heron LAB-32" in said(load(host("Heron"), replace=True))
    assert verdict("EX-200", "LAB-32") != "compatible"


def test_exported_turtle_keeps_its_part(load, knowledge, verdict):
    load(part("Walrus"), "walrus.csv")
    load(PASS, "lab.csv")
    load(part("Heron"), "heron.csv")
    exported = knowledge.imports.turtle("lab.csv")
    remove_import(knowledge, "lab.csv")
    assert "stays with Walrus EX-200" in said(load(exported, "lab.ttl"))
    assert (verdict("Walrus EX-200"), verdict("Heron EX-200")) == ("compatible", "conditional")


def test_every_built_in_record_is_found_by_its_pin_alone(snapshot):
    catalog = snapshot.catalog
    for names, records in ((catalog.part_names, catalog.parts.values()), (catalog.host_names, catalog.hosts.values())):
        index = PinIndex(names, {})
        assert [pin_of(record) for record in records if index.get([pin_of(record)]) != [record]] == []
    families = PinIndex(catalog.host_names, {})
    assert [family for family in catalog.members if families.get([pin_of(family)]) != [family]] == []


def test_a_pass_in_the_future_is_refused(errors):
    (error,) = errors("part,host,result,date\nMMA1T00-HS,QM8700,passed,2999-01-01\n")
    assert (error.row, error.column, "in the future" in error.message) == (2, "date", True)


def test_a_short_number_is_found_after_its_maker(load, verdict):
    load(part("Walrus", "W-1"), "walrus.csv")
    load(part("Blue Heron", "W-1"), "heron.csv")
    load("part,maker,result\nW-1,Blue Heron,banned\n", "bans.csv")
    verdicts = [verdict(f"{maker} W-1") for maker in ("Walrus", "Blue Heron", "Cisco")]
    assert verdicts == ["conditional", "incompatible", "unknown"]


def test_pinning_a_stored_file_changes_nothing_else_in_it(load, knowledge, root, monkeypatch):
    example = (root / "examples" / "own-hardware.yaml").read_bytes()
    load(example, "own.yaml")
    pinned = knowledge.imports.turtle("own.yaml")
    remove_import(knowledge, "own.yaml")
    with monkeypatch.context() as patch:
        patch.setattr("fabrickb.ingest.imports.importer.pin_results", lambda *_: None)
        load(example, "own.yaml")
    assert knowledge.imports.turtle("own.yaml") != pinned
    assert load(part("Walrus")).warnings == []
    assert knowledge.imports.turtle("own.yaml") == pinned


@pytest.mark.parametrize(("banned", "rival"), [("Walrus", "Heron"), ("Heron", "Walrus")])
@pytest.mark.parametrize("files", [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_a_number_without_its_maker_is_taken_for_the_banned_part(banned, rival, files, load, verdict):
    load(part(banned), files[0])
    load("part,result\nEX-200,banned\n", "bans.csv")
    load(part(rival), files[1])
    assert (verdict("EX-200"), verdict(f"{rival} EX-200")) == ("incompatible", "conditional")


def test_a_second_makers_host_of_one_name_is_told_how_to_get_in(load, errors, verdict):
    load(host("Walrus"), "walrus.csv")
    assert "Walrus's LAB-32, imported from walrus.csv. Hosts cannot share" in errors(host("Heron"))[0].message
    load(host("Heron").replace("LAB-32", "Heron LAB-32"))
    load("part,host,result\nMMA1T00-HS,Heron LAB-32,failed\n", "lab.csv")
    assert verdict("MMA1T00-HS", "Heron LAB-32") == "incompatible" != verdict("MMA1T00-HS", "LAB-32")
