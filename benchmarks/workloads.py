"""Distinct check requests, drawn with a fixed seed."""

import csv
import io
import random
from typing import Any

from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.snapshot import Snapshot

Request = dict[str, Any]
_LENGTHS_M = {"dac": [0.5, 1, 1.5, 2], "acc": [2, 3], "aec": [2, 3, 5], "aoc": [1, 3, 5, 7, 10, 15, 20, 30, 50, 100]}


def port_checks(snapshot: Snapshot, count: int) -> list[Request]:
    """Any module in any host, each pair once. Most such pairs fail, and so pay for alternatives."""
    catalog = snapshot.catalog
    modules = [catalog.name_of(part) for part in catalog.parts.values() if part.plug and part.orderable]
    pairs = [{"module": module, "host": host.model} for module in modules for host in catalog.hosts.values()]
    return random.Random(1).sample(pairs, count)


def link_checks(snapshot: Snapshot, count: int) -> list[Request]:
    """Links as buyers send them: sets that `connect` offers between random hosts, one in five with a wrong part."""
    from fabrickb.kb.compatibility.suggest.connect import ConnectRequest

    chance, catalog = random.Random(2), snapshot.catalog
    hosts = [host.model for host in catalog.hosts.values() if host.maker.id == "nvidia"]
    modules = [part for part in catalog.parts.values() if part.plug and part.orderable and part.maker.id == "nvidia"]
    found: dict[str, Request] = {}
    while len(found) < count:
        request = ConnectRequest(*chance.sample(hosts, 2), chance.choice([1, 2, 3, 5, 10, 20, 30, 50, 100]), limit=8)
        for each in snapshot.checker.connect(request).items:
            check = {name: value for name, value in vars(each.check).items() if value}
            if chance.random() < 0.2:
                alike = [part for part in modules if part.is_cable == ("far_module" not in check)]
                check["module"] = chance.choice(alike).model
            found[str(check)] = check
    return chance.sample(list(found.values()), count)


def parts_table(snapshot: Snapshot, count: int) -> bytes:
    """A file of parts to import: the plugs and optics of real ones, with random makers, coding, power and lengths."""
    chance, file = random.Random(6), io.StringIO()
    real = [part for part in snapshot.catalog.parts.values() if _can_be_copied(part)]
    host_makers = sorted({host.maker.label for host in snapshot.catalog.hosts.values()})
    sellers = [f"Seller {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    rows = []
    for index in range(count):
        part = chance.choice(real)
        row = {
            "part": f"EX{chance.randrange(16**4):04X}-{index}",
            "maker": chance.choice(host_makers + sellers),
            "coded_for": chance.choice([None, chance.choice(host_makers)]),
            "protocols": chance.choice(["ethernet", ", ".join(part.protocols)]),
            "max_power_w": chance.choice([None, *[round((part.max_power_w or 4) * chance.uniform(0.7, 1.4), 1)] * 4]),
            "length_m": chance.choice(_LENGTHS_M.get(part.kind, [None])),
            "condition": "Needs front-to-back airflow" if chance.random() < 0.02 else None,
            "evidence": chance.choice([None, "maker"]),
            "url": f"https://example.com/{index % 500}",
        }
        rows.append(row | _shape(part))
    table = csv.DictWriter(file, list(rows[0]))
    table.writeheader()
    table.writerows(rows)
    return file.getvalue().encode()


def _can_be_copied(part: Part) -> bool:
    has_lanes = part.plug and part.plug.form_factor and part.plug.lanes and part.plug.lane_gbps
    has_both_ends = part.far_plug is None or part.far_plug.form_factor
    return bool(has_lanes and has_both_ends and part.protocols and (part.optics.standard or part.kind in _LENGTHS_M))


def _shape(part: Part) -> dict[str, object]:
    plug, far = part.plug, part.far_plug
    return {
        "kind": part.kind,
        "form_factor": plug.form_factor,
        "heat_sink": plug.heat_sink and plug.heat_sink.notation,
        "lanes": plug.lanes,
        "lane_gbps": plug.lane_gbps,
        "links": plug.links,
        "optical_standard": None if part.is_cable else part.optics.standard,
        "far_form_factor": far and far.form_factor,
        "far_heat_sink": far and far.heat_sink and far.heat_sink.notation,
        "legs": far and far.legs,
    }
