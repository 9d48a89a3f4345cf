import gc
import json
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from fabrickb.api.runtime import garbage_collector
from fabrickb.ingest.imports.importer import import_file, remove_import
from fabrickb.kb import snapshot as snapshots
from fabrickb.kb.base.errors import BadInput, TooLarge
from fabrickb.kb.compatibility.results import CheckRequest
from fabrickb.kb.imports.model import Counts, ImportOptions
from fabrickb.kb.knowledge import KnowledgeBase

PART = "part,maker,kind,form_factor,rates,max_power_w\nEX-200,Example,transceiver,QSFP56,HDR,4.5\n"
BAN = "part,result\nMMA4Z00-NS,banned\n"


def cited(result):
    return {source["source"] for finding in result["findings"] for source in finding["sources"]}


def test_a_part_goes_from_unknown_to_a_verdict_that_cites_the_file_also_after_a_restart(run, root, client):
    """Each command is a process of its own, on the data folder of the service."""
    asked = {"module": "EX-800-SR8", "host": "QM9700"}
    assert client.post("/v1/check", json=asked).json()["verdict"] == "unknown"
    file = root / "examples" / "own-hardware.yaml"
    assert client.post("/v1/imports", files={"file": (file.name, file.read_bytes())}).status_code == 201
    served = client.post("/v1/check", json=asked).json()
    assert served["verdict"] == "compatible"
    assert "own-hardware.yaml" in cited(served)

    restarted = run("check", "EX-800-SR8", "QM9700", "--json")
    assert (restarted.returncode, json.loads(restarted.stdout)) == (0, served)
    assert run("imports", "--delete", "own-hardware.yaml").returncode == 0
    assert json.loads(run("check", "EX-800-SR8", "QM9700", "--json").stdout)["verdict"] == "unknown"


def test_a_dry_run_stores_nothing(load, knowledge, check):
    report = load(PART, dry_run=True)
    assert (report.status, report.counts) == ("valid", Counts(parts=1))
    assert knowledge.imports.all() == []
    assert check("EX-200", "QM8700").verdict == "unknown"


def test_a_file_of_the_same_name_replaces_only_when_asked(load, check):
    assert [load(BAN).status, load(BAN).status] == ["added", "unchanged"]
    with pytest.raises(BadInput, match="Ask to replace it"):
        load(PART)
    assert check("MMA4Z00-NS", "QM9700").verdict == "incompatible"
    assert load(PART, replace=True).status == "replaced"
    assert check("MMA4Z00-NS", "QM9700").verdict == "compatible"
    assert load(PART.replace("4.5", "5"), replace=True).status == "replaced"


def test_a_refused_replacement_leaves_the_earlier_import(load, errors, check):
    load(BAN)
    errors("part,result\nMMA4Z00-NS,liked\n", replace=True)
    assert check("MMA4Z00-NS", "QM9700").verdict == "incompatible"


def test_removing_restores_the_version_and_names_the_entries_that_lose_their_part(load, knowledge):
    built_in = knowledge.snapshot.version
    load("alias,part\n100234,MMA4Z00-NS\n", "items.csv")
    load("part,result\n100234,banned\n", "bans.csv")
    (warning,) = remove_import(knowledge, "items.csv").warnings
    assert str(warning) == (
        "bans.csv, row 2: This entry (banned) names 100234, which is no longer known. It stays with NVIDIA MMA4Z00-NS."
    )
    assert remove_import(knowledge, "bans.csv").kb_version == built_in


def test_imports_outlive_an_upgrade_whose_catalog_gains_the_part(load, settings, monkeypatch):
    load("part,maker,kind,form_factor,rates,alias\nMMA9X00,NVIDIA,transceiver,QSFP56,HDR,700001\n", "parts.csv")
    load("part,host,result\n700001,QM8790,failed\n", "lab.csv")
    newer = b"""@prefix c: <urn:fabrickb:concept:> . @prefix fkb: <urn:fabrickb:term:> .
        <urn:fabrickb:part:MMA9X00> a fkb:Part ; fkb:model "MMA9X00" ; fkb:maker c:nvidia ; fkb:kind c:transceiver ;
        fkb:plug [ fkb:formFactor c:qsfp56 ] ; fkb:protocol c:infiniband ; fkb:rate c:hdr ;
        fkb:evidence [ fkb:level fkb:FirstHand ; fkb:source <https://example.com/sheet> ] ."""
    shipped = snapshots.builtin_turtle()
    monkeypatch.setattr(snapshots, "builtin_turtle", lambda generated: [*shipped, ("newer.ttl", newer)])
    with closing(KnowledgeBase(settings)) as upgraded:
        assert [part.id for part in upgraded.snapshot.catalog.part_names.get("700001")] == ["MMA9X00"]
        assert upgraded.snapshot.checker.check(CheckRequest("MMA9X00", "QM8790")).verdict == "incompatible"
        assert len(upgraded.imports.all()) == 2


def test_an_import_is_checked_again_if_another_lands_meanwhile(knowledge, settings, snapshot, errors, monkeypatch):
    put = knowledge.imports.put

    def late(*arguments):
        with closing(KnowledgeBase(settings, snapshot)) as other:
            import_file(other, "first.csv", PART.encode(), ImportOptions())
        return put(*arguments)

    monkeypatch.setattr(knowledge.imports, "put", late)
    with pytest.raises(BadInput, match=r"imported from first\.csv"):
        import_file(knowledge, "second.csv", PART.encode(), ImportOptions())
    assert [each.name for each in knowledge.imports.all()] == ["first.csv"]


@pytest.mark.parametrize("setting", ["max_import_rows", "max_import_bytes"])
def test_a_limit_names_its_setting(load, knowledge, setting):
    setattr(knowledge.settings, setting, 1)
    with pytest.raises(TooLarge, match=setting.upper()):
        load(BAN + "MMA1T00-HS,banned\n")


def test_the_routes_list_export_and_remove(client):
    added = client.post("/v1/imports", files={"file": ("Teile ü.csv", PART)}).json()
    assert client.get("/v1/imports").json()["items"][0]["counts"]["parts"] == 1
    assert client.get(f"/v1/imports/{added['id']}").json()["name"] == "Teile ü.csv"
    assert client.get(f"/v1/imports/{added['id']}/export").text == PART
    assert 'fkb:model "EX-200"' in client.get(f"/v1/imports/{added['id']}/export?format=turtle").text
    assert client.get("/v1/parts/EX-200").json()["evidence_level"] == "second_hand"
    query = 'ASK { ?part <urn:fabrickb:term:model> "EX-200" }'
    assert client.get("/sparql", params={"query": query}).json()["boolean"]
    assert client.delete(f"/v1/imports/{added['id']}").json()["status"] == "removed"
    assert [client.get(f"/v1/imports/{id}").status_code for id in (added["id"], "%00")] == [404, 404]


def test_a_refusal_is_a_problem_with_rows_and_columns(client):
    refused = client.post("/v1/imports", files={"file": ("a.csv", PART.replace("QSFP56", "QSFP57"))})
    assert (refused.status_code, refused.headers["content-type"]) == (400, "application/problem+json")
    assert [(each["row"], each["column"]) for each in refused.json()["errors"]] == [(2, "form_factor")]
    dry = client.post(
        "/v1/imports", files={"file": ("a.csv", "PN\nEX-1\n")}, data={"dry_run": "true", "default": "result=banned"}
    )
    assert (dry.status_code, dry.json()["status"]) == (200, "valid")


def test_the_commands_write_a_template_refuse_and_export(run, tmp_path):
    file = tmp_path / "lab.csv"
    assert run("template", file, "--table", "results").returncode == 0
    file.write_text(file.read_text() + "MMA4Z00-NS,passed\n")
    assert run("template", file, "--table", "results").returncode == 2
    refused = run("import", file)
    assert refused.returncode == 2
    assert "row 2, column host: A test needs the host" in refused.stderr
    assert run("import", "-", "--name", "bans", input=BAN).stdout == "added: bans, 1 result\n"
    assert run("imports", "--export", "bans").stdout == BAN


def test_a_service_frees_the_catalog_that_an_import_replaced(load, knowledge, check):
    load(PART)
    free, catalog = garbage_collector(knowledge, lambda: True), knowledge.snapshot.catalog
    free()
    gc.unfreeze()  # in a service, what is loaded at the start is kept
    for module in ("EX-200", "400G OSFP DR4 InfiniBand", "MMA4Z00-NS400"):
        check(module, "our QM9700 switch", fiber="10 m OM4 MPO-12 APC", far_module="MMA4Z00-NS", far_host="QM9700")
    held = [weakref.ref(each) for each in (catalog, catalog.standards, catalog.triples, catalog.part_names)]
    del catalog
    gc.collect()  # ages them, as in a service that has run for a while
    load(BAN, "bans.csv")
    free()
    assert [each() for each in held if each()] == []


def test_imports_at_the_same_time_all_land(load, knowledge):
    with ThreadPoolExecutor(12) as threads:
        reports = threads.map(lambda n: load(f"alias,part\nitem-{n},MMA4Z00-NS\n", f"{n}.csv"), range(24))
        assert {report.status for report in reports} == {"added"}
    assert len(knowledge.imports.all()) == 24
