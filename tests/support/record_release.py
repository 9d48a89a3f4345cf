"""Records this version's schema, names and a small database under tests/fixtures/released: `make release-fixtures`."""

import json
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from fastapi.testclient import TestClient

from fabrickb.api.app import create_app
from fabrickb.kb.base.callers import Caller, acting_as
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.settings import Settings
from tests.support.interface import commands, settings_names

ROOT = Path(__file__).parents[2]
SHEET = """# WLR-400-DR4X 400G OSFP DR4 Transceiver

| Parameter | Value |
|---|---|
| Heat sink | Flat top |
| Protocols | InfiniBand NDR |
| Power consumption | 8.5 W |

A made-up module. InfiniBand latency is 1 µs.
"""
CORRECTION = b"host,first_port,max_power_w,evidence\nSN5600,1,20,maker\n"


def example(name):
    return {"file": (Path(name).name, (ROOT / "examples" / name).read_bytes())}


def revised_review(client):
    """A review against a design, and its revision. Gives the address of what changed between them."""
    design = {"design": (ROOT / "examples" / "b300" / "design.json").read_text()}
    first = client.post("/v1/reviews", files=example("b300/no-spine-links.csv"), data=design).json()["id"]
    second = client.post("/v1/reviews", files=example("b300/complete.csv"), data={"revises": first}).json()["id"]
    return f"/v1/reviews/{second}/changes"


folder = ROOT / "tests" / "fixtures" / "released" / version("fabrickb")
folder.mkdir(parents=True)
with tempfile.TemporaryDirectory() as home:
    knowledge = KnowledgeBase(Settings(home=Path(home), database_url=None, embedding_model=f"{home}/none/such"))
    with acting_as(Caller("local:fixture", frozenset({"admin"}))):
        key = knowledge.keys.create("fixture", ["admin"]).key
    client = TestClient(create_app(knowledge), headers={"Authorization": f"Bearer {key}"})
    client.post("/v1/documents", files={"file": ("sheet.md", SHEET.encode())}, data={"rank": "maker"})
    review, imported = (
        client.post(route, files=example(name)).json()["id"]
        for route, name in (("/v1/reviews", "quote.csv"), ("/v1/imports", "own-hardware.yaml"))
    )
    for listing, action in (("/v1/proposals", "accept"), ("/v1/claims?source=sheet.md", "reject")):
        address = f"{listing.partition('?')[0]}/{client.get(listing).json()['items'][0]['id']}/decision"
        client.post(address, json={"action": action, "by": "fixture"}).raise_for_status()
    client.post("/v1/imports", files={"file": ("power.csv", CORRECTION)}, data={"correction": True}).raise_for_status()
    second_edition = {"file": ("sheet.md", f"{SHEET}\nA second edition.\n".encode())}
    client.post("/v1/documents", files=second_edition, data={"rank": "maker"}).raise_for_status()
    kept = [
        revised_review(client),
        "/v1/reviews",
        "/v1/documents",
        "/v1/claims?source=sheet.md",
        "/v1/proposals",
        "/v1/imports",
        f"/v1/reviews/{review}",
        "/v1/me",
    ]
    recorded = {
        "key": key,  # it opens nothing but this fixture
        "review": review,
        "replies": {address: client.get(address).raise_for_status().json() for address in kept},
        "cited": {
            "/v1/check?module=WLR-400-DR4X&host=MCX75310AAS-NEAT": "sheet.md",
            "/v1/check?module=EX-800-SR8&host=QM9700": "own-hardware.yaml",
            "/v1/check?module=MMA4Z00-NS&host=SN5600": "power.csv",
            "/v1/search?q=made-up+module&kind=passage": "sheet.md",
            f"/v1/imports/{imported}/export": "EX-800-SR8",
            "/v1/audit": "decision.accept",
        },
    }
    (folder / "replies.json").write_text(json.dumps(recorded) + "\n")
    (folder / "openapi.json").write_text(client.get("/openapi.json").text + "\n", "utf-8")
    (folder / "names.txt").write_text("\n".join([*commands(), *settings_names(), ""]))
    with closing(sqlite3.connect(knowledge.settings.database_file)) as connection:
        (folder / "database.sql").write_text("\n".join([*connection.iterdump(), ""]), "utf-8")
