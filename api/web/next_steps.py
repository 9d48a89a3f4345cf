"""Where a page sends its reader after a name that is not known, a refusal or an empty result."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from fastapi import Request, Response

from fabrickb.api.web.addresses import address, record_address
from fabrickb.api.web.rendering import render
from fabrickb.kb.base.errors import NotFound
from fabrickb.kb.base.wording import counted, shorten
from fabrickb.kb.browse.filters import HostFilter, PartFilter
from fabrickb.kb.browse.link_terms import AskedRate
from fabrickb.kb.browse.lookup import close_records
from fabrickb.kb.browse.matrix import MatrixFilter, UnknownName
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.parts import FIBER, Part
from fabrickb.kb.compatibility.engine.cases import Case, resolve
from fabrickb.kb.compatibility.results import CheckRequest, CheckResult
from fabrickb.kb.compatibility.suggest.connect import ConnectRequest, ConnectResult
from fabrickb.kb.knowledge import KnowledgeBase
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.resolve import HostMatch, looks_like_a_number, resolve_host, resolve_part, tokens

_LONGEST_FILTER = 200


class Step(NamedTuple):
    text: str
    address: str


def after_check(snapshot: Snapshot, asked: CheckRequest, result: CheckResult) -> list[Step]:
    """The ways on from a check that does not pass."""
    if result.verdict in ("compatible", "conditional") or result.right_way_round:
        return []
    case, steps = resolve(snapshot.catalog, asked), []
    for found in case.unresolved():
        if found.text and not found.suggestions:  # a module that a device read has no text
            steps.append(_search_for(found.text))
    hosts = [found for found in (case.host, case.far_host) if found]
    for found in hosts:
        steps += _about_host(found, asked.protocol, rate=_rate_of(found.hosts, asked), **_path_filters(case))
    if len(hosts) == 2 and all(found.hosts for found in hosts):
        ends = {"host": asked.host, "far_host": asked.far_host, "length_m": asked.length_m}
        mode = {"protocol": asked.protocol, "rate_gbps": asked.rate_gbps}
        steps.append(Step("What to buy for this link", address("/connect", **ends, **mode)))
    part = case.parts["module"].part
    if part and part.catalog_id and part.kind == FIBER:
        steps.append(Step(f"Check {part} as the fiber", address("/check", host=asked.host, fiber=asked.module)))
    elif part and part.catalog_id:
        terms = {"protocol": asked.protocol, "rate": _rate_of([part], asked)}
        steps.append(Step(f"Hosts that take {part}", address("/hosts", part=snapshot.catalog.name_of(part), **terms)))
    return list(dict.fromkeys(steps))


def _rate_of(records: Sequence[Part | Host], asked: CheckRequest) -> float | None:
    """The rate that was asked for, unless a list at that rate is sure to be empty."""
    if asked.rate_gbps and any(map(AskedRate(asked.rate_gbps).is_among_those_of, records)):
        return asked.rate_gbps
    return None


def _path_filters(case: Case) -> dict[str, object]:
    """The filters for parts that suit a check's fiber and length."""
    module, fiber, length_m = case.parts["module"].part, case.parts.get("fiber"), case.request.length_m
    if fiber and fiber.part and fiber.part.kind == FIBER and fiber.part.optics.mode:
        named = fiber.text if len(fiber.text) <= _LONGEST_FILTER else fiber.part.optics.mode.notation
        return {"fiber": named, "min_reach_m": length_m or fiber.part.length_m}
    return {"min_length_m" if module and module.is_cable else "min_reach_m": length_m}


def after_connect(snapshot: Snapshot, asked: ConnectRequest, result: ConnectResult) -> list[Step]:
    """The ways on from a link for which no parts were found."""
    if result.items:
        return []
    steps = []
    for role in ("host", "far_host"):
        found = resolve_host(snapshot.catalog, getattr(asked, role))
        for name in found.suggestions:
            mended = replace(asked, **{role: name})  # type: ignore[arg-type]
            steps.append(Step(_in_place(name, found.text), _connect_address(mended)))
        if not found.hosts and not found.suggestions:
            steps.append(_search_for(found.text))
    if steps:
        return list(dict.fromkeys(steps))
    if asked.rate_gbps or asked.protocol:
        steps.append(Step("At any rate and protocol", _connect_address(replace(asked, rate_gbps=None, protocol=None))))
    for name in (asked.host, asked.far_host):
        steps += _about_host(resolve_host(snapshot.catalog, name), None)
    return list(dict.fromkeys(steps))


def _connect_address(asked: ConnectRequest) -> str:
    return address("/connect", **(asdict(asked) | {"limit": None}))


def _about_host(found: HostMatch, protocol: str | None, **filters: object) -> list[Step]:
    if not found.hosts or not found.hosts[0].in_catalog:
        return []
    if not found.hosts[0].groups:
        return [_find_the_card(found, protocol)]
    name = found.family or found.hosts[0].model
    return [Step(f"Parts that fit {name}", address("/parts", host=name, protocol=protocol, **filters))]


def _find_the_card(server: HostMatch, protocol: str | None = None) -> Step:
    text = f"Find the card in {server.hosts[0]}, which has its ports"
    return Step(text, address("/hosts", kind="nic", protocol=protocol))


def without_a_fit(snapshot: Snapshot, hosts: list[str], parts: list[str]) -> list[Step]:
    """The ways on from names that nothing can fit: a server whose ports are its cards', and a fiber."""
    steps = []
    for name in hosts:
        found = resolve_host(snapshot.catalog, name)
        if found.hosts and not found.hosts[0].groups:
            steps.append(_find_the_card(found))
    for name in parts:
        part = resolve_part(snapshot.catalog, name).part
        if part and part.kind == FIBER:
            steps.append(Step(f"Check {part} on a link, since a fiber goes in no cage", address("/check", fiber=name)))
    return steps


def _search_for(text: str) -> Step:
    return Step(f"Search for {shorten(text, 40)}", address("/search", q=text))


def respelt_questions(snapshot: Snapshot, question: str, answer: str) -> list[Step]:
    """The question again, with each name that its answer suggests for a number that is not known."""
    catalog, steps = snapshot.catalog, []
    for start, end in tokens(question):
        typed = question[start:end]
        if not looks_like_a_number(typed) or snapshot.entities.named(typed):
            continue
        for name in (*catalog.part_names.suggest(typed), *catalog.host_names.suggest(typed)):
            if name in answer:
                steps.append(Step(_in_place(name, typed), address("/ask", q=question[:start] + name + question[end:])))
    return steps


def _in_place(name: str, typed: str) -> str:
    return f"{name} in place of {shorten(typed, 40)}"


def matrix_mends(wanted: MatrixFilter, unknown: UnknownName) -> list[Step]:
    """The same matrix with a name that is not known moved, corrected or left out."""
    names = {"host": wanted.host, "part": wanted.part}
    without = names | {unknown.field: [name for name in names[unknown.field] if name != unknown.name]}
    changes = {}
    if unknown.belongs_in:
        moved = {unknown.belongs_in: [*names[unknown.belongs_in], unknown.name]}
        changes[f"Use it as a {unknown.belongs_in}"] = without | moved
    for suggestion in unknown.suggestions:
        mended = [suggestion if name == unknown.name else name for name in names[unknown.field]]
        changes[suggestion] = names | {unknown.field: mended}
    changes["Leave it out"] = without
    steps = [Step(text, address("/matrix", **query, protocol=wanted.protocol)) for text, query in changes.items()]
    return steps if unknown.belongs_in or unknown.suggestions else [_search_for(unknown.name), *steps]


def close_pages(snapshot: Snapshot, name: str) -> list[Step]:
    """The pages of the records that a name may have been meant for."""
    return [Step(entity.label, record_address(entity.key)) for entity in close_records(snapshot, name)]


def catalog_lists(knowledge: KnowledgeBase, words: str) -> list[Step]:
    """The lists of the parts and of the hosts that hold these words, where there are any."""
    if len(words) > _LONGEST_FILTER or not fold(words):
        return []
    totals = {
        "part": knowledge.browser.parts(PartFilter(q=words, limit=0)).total,
        "host": knowledge.browser.hosts(HostFilter(q=words, limit=0)).total,
    }
    steps = []
    for noun, total in totals.items():
        if total:
            steps.append(Step(f"{counted(total, noun)} in the catalog", address(f"/{noun}s", q=words)))
    return steps


def missing_record(request: Request, knowledge: KnowledgeBase, name: str, error: NotFound) -> Response:
    """The page at the address of a part, host or concept that there is none of."""
    steps = [*close_pages(knowledge.snapshot, name), *catalog_lists(knowledge, name), _search_for(name)]
    return render(request, "missing.html", 404, detail=str(error), steps=steps)
