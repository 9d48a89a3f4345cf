"""Whether a RoCE fabric's settings and measurements are fit for training."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from fabrickb.kb.base.errors import BadInput
from fabrickb.kb.base.wording import listing, number
from fabrickb.kb.graph.provenance import Citation
from fabrickb.kb.planning.all_reduce_run import AllReduceRun, Fall, collapse, deepest_fall, lone_peak
from fabrickb.kb.planning.playbook import Playbook, Remark, playbook
from fabrickb.kb.planning.roce_request import AdapterSettings, RoceRequest
from fabrickb.kb.snapshot import Snapshot

D = TypeVar("D", bound=AdapterSettings)
Status = Literal["fail", "warning", "not_checked", "pass"]
Check = Literal["pfc", "ecn", "routing", "consistency", "validation", "latency", "bus_bandwidth"]
_ORDER: tuple[Status, ...] = ("fail", "warning", "not_checked", "pass")
_SHARED = ("pfc", "pfc_priorities", "roce_priority", "roce_dscp", "trust", "ecn")
_PRIORITIES = 8


@dataclass
class RoceFinding:
    check: Check
    status: Status
    id: str
    message: str
    one_seller: bool  # whether its threshold rests on one seller's article
    sources: tuple[Citation, ...]


@dataclass
class RocePlan:
    verdict: Literal["ready", "incomplete", "not_ready"]
    summary: str
    findings: list[RoceFinding]
    bus_bandwidth_percent: float | None
    all_reduce: AllReduceRun | None
    assumptions: list[Remark]
    inputs: dict[str, Any]
    kb_version: str


def judge_roce(snapshot: Snapshot, request: RoceRequest, run: AllReduceRun | None) -> RocePlan:
    """`run` is the request's nccl_output, as read."""
    if run and run.nodes and request.nodes and run.nodes != request.nodes:
        raise BadInput(f"nodes: {request.nodes} were given, but nccl_output shows {run.nodes}. Leave nodes out.")
    judge = _Judge(playbook(snapshot), request, run)
    findings = sorted(judge.findings(), key=lambda each: _ORDER.index(each.status))
    counts = Counter(each.status for each in findings)
    words = {"fail": "failed", "warning": "to look into", "not_checked": "not checked", "pass": "passed"}
    return RocePlan(
        verdict="not_ready" if counts["fail"] else "ready" if counts.keys() == {"pass"} else "incomplete",
        summary=", ".join(f"{counts[each]} {words[each]}" for each in _ORDER if counts[each]) + ".",
        findings=findings,
        bus_bandwidth_percent=judge.percent,
        all_reduce=run,
        assumptions=judge.assumptions,
        inputs=request.model_dump(exclude={"nccl_output"}),
        kb_version=snapshot.version,
    )


def _named(devices: list[D], one: str, all: str) -> list[tuple[str, D]]:
    return [
        (each.name or (f"{one} {index}" if len(devices) > 1 else all), each) for index, each in enumerate(devices, 1)
    ]


def _where(devices: list[tuple[str, D]], test: Callable[[D], object]) -> str:
    return listing((name for name, each in devices if test(each)), most=5)


def _setting(device: AdapterSettings, name: str) -> str | None:
    """A setting as it is compared. Naming priorities says that PFC is per priority; naming all is global."""
    priorities = device.pfc_priorities
    if name == "pfc" and priorities is not None and device.pfc != "global":
        return {0: "off", _PRIORITIES: "global"}.get(len(set(priorities)), "per_priority")
    if name == "pfc_priorities" and priorities is not None:
        return str(sorted(set(priorities)))
    value = getattr(device, name)
    return None if value is None else str(value).lower()


class _Judge:
    def __init__(self, book: Playbook, request: RoceRequest, run: AllReduceRun | None) -> None:
        self._book, self._request, self._run = book, request, run
        self._switches = _named(request.switches, "switch", "the switches")
        self._devices = [*self._switches, *_named(request.adapters, "adapter", "the adapters")]
        self.assumptions: list[Remark] = []
        self.percent: float | None = None

    def findings(self) -> list[RoceFinding]:
        checks = (self._pfc, self._ecn, self._routing, self._consistency, self._latency, self._bandwidth)
        return [finding for check in checks for finding in check()]

    def _say(self, check: Check, status: Status, id: str, **values: object) -> RoceFinding:
        said = self._book.say(id, **values)
        one_seller = self._book.rests_on_one_seller(id)
        has_threshold = check in ("ecn", "latency", "bus_bandwidth")
        caveat = f" {self._book.say('one-seller').text}" if one_seller and has_threshold else ""
        return RoceFinding(check, status, id, said.text + caveat, one_seller and has_threshold, said.sources)

    def _lacking(self, check: Check, fields: str) -> RoceFinding:
        return self._say(check, "not_checked", "not-given", fields=fields)

    def _pfc(self) -> list[RoceFinding]:
        stated = {each.roce_priority for _, each in self._devices} - {None}

        def roce(device: AdapterSettings) -> set[int | None]:
            return stated if device.roce_priority is None else {device.roce_priority}

        def paused(device: AdapterSettings) -> set[int | None]:
            chosen = _setting(device, "pfc") == "per_priority" and stated
            return set(device.pfc_priorities or ()) if chosen else set()

        tests: list[tuple[Status, str, Callable[[AdapterSettings], object]]] = [
            ("fail", "pfc-global", lambda each: _setting(each, "pfc") == "global"),
            ("warning", "pfc-off", lambda each: _setting(each, "pfc") == "off"),
            ("fail", "pfc-misses", lambda each: paused(each) and not paused(each) & roce(each)),
            ("warning", "pfc-wide", lambda each: paused(each) > roce(each)),
        ]
        found = [
            self._say("pfc", status, id, devices=names)
            for status, id, test in tests
            if (names := _where(self._devices, test))
        ]
        if silent := _where(self._devices, lambda each: not _setting(each, "pfc")) or not self._switches:
            found.append(self._lacking("pfc", f"pfc for {'the switches' if silent is True else silent}"))
        if not found:  # PFC on chosen priorities does nothing for RoCE unless its priority is among them
            if vague := _where(self._devices, lambda each: each.pfc_priorities is None):
                found.append(self._lacking("pfc", f"pfc_priorities for {vague}"))
            if not stated:
                found.append(self._lacking("pfc", "roce_priority"))
        return found or [self._say("pfc", "pass", "pfc-good")]

    def _ecn(self) -> list[RoceFinding]:
        web, advised = self._book.parameters["web-ecn"], self._book.parameters["training-ecn"]
        found, groups = [], defaultdict[tuple[Status, str], list[tuple[str, float]]](list)
        if off := _where(self._devices, lambda each: each.ecn is False):
            found.append(self._say("ecn", "fail", "ecn-off", devices=off))
        for name, switch in self._switches:
            kb = switch.ecn_min_kb
            if kb and switch.ecn is not False and not advised.low <= kb <= advised.high:
                groups[("fail", "ecn-web") if kb <= web.high else ("warning", "ecn-outside")].append((name, kb))
        for (status, id), members in groups.items():
            depths = listing(map(number, sorted({kb for _, kb in members})), "or", 3)
            found.append(self._say("ecn", status, id, kb=depths, devices=listing((n for n, _ in members), most=5)))
        silent = _where(self._switches, lambda each: each.ecn is not False and not each.ecn_min_kb)
        if silent or not self._switches:
            found.append(self._lacking("ecn", f"ecn_min_kb for {silent or 'the switches'}"))
        return found or [self._say("ecn", "pass", "ecn-good")]

    def _routing(self) -> list[RoceFinding]:
        found = []
        for status, routing in zip(_ORDER, ("static", "ecmp"), strict=False):
            if names := listing((name for name, each in self._switches if each.routing == routing), most=5):
                found.append(self._say("routing", status, "routing-static", devices=names))
        if (silent := _where(self._switches, lambda each: not each.routing)) or not self._switches:
            found.append(self._lacking("routing", f"routing for {silent or 'the switches'}"))
        return found or [self._say("routing", "pass", "routing-good")]

    def _consistency(self) -> list[RoceFinding]:
        found, compared, sides = [], [], (self._request.adapters, self._request.switches)
        for name in _SHARED:
            if values := self._differing_values(name):
                found.append(self._say("consistency", "fail", "match-differs", setting=name, values=values))
            elif all(any(_setting(device, name) for device in side) for side in sides):
                compared.append(name)
        sent, taken = ([each.mtu_bytes for each in side if each.mtu_bytes] for side in sides)
        if sent and taken:
            compared.append("mtu_bytes")
            if max(sent) > min(taken):
                found.append(self._say("consistency", "fail", "match-mtu", adapter=max(sent), switch=min(taken)))
        if not (found or compared):
            return [self._lacking("consistency", "the same settings for adapters and switches")]
        return found or [self._say("consistency", "pass", "match-good", settings=listing(compared))]

    def _differing_values(self, name: str) -> str | None:
        """A setting's values with the devices that hold each, unless all devices agree."""
        holders = defaultdict(list)
        for label, device in self._devices:
            if (value := _setting(device, name)) is not None:
                holders[value].append(label)
        if len(holders) < 2:
            return None
        return listing((f"{value} on {listing(who, most=3)}" for value, who in holders.items()), "but", 4)

    def _latency(self) -> Iterator[RoceFinding]:
        request, p99 = self._request, self._request.latency_p99_us
        if p99 is None:
            if request.latency_average_us:
                yield self._say("validation", "fail", "tail-average")
            yield self._lacking("latency", "latency_p99_us")
            return
        if request.measured_under_load is None:
            yield self._lacking("validation", "measured_under_load")
        elif request.measured_under_load:
            yield self._say("validation", "pass", "tail-good")
        else:
            yield self._say("validation", "warning", "tail-idle")
        if own := request.latency_target_us:
            met = p99 < own
            yield self._say(
                "latency", "pass" if met else "fail", "p99-own-good" if met else "p99-own-over", p99=p99, target=own
            )
        elif p99 < self._book.value("p99-target"):
            yield self._say("latency", "pass", "p99-good", p99=p99)
        elif (request.gpus or 0) > self._book.value("target-gpus"):
            yield self._say("latency", "warning", "p99-other-size", p99=p99, gpus=request.gpus)
        else:
            yield self._say("latency", "fail", "p99-over", p99=p99)

    def _bandwidth(self) -> Iterator[RoceFinding]:
        request, run = self._request, self._run
        measured, nodes = request.bus_bandwidth_gbytes_per_s, request.nodes
        if run:
            measured = round(max(size.bus_gbytes_per_s for size in run.sizes) * run.groups_per_node, 2)
            nodes = min(filter(None, (run.nodes, run.log.nodes, nodes)), default=None)
            if run.groups_per_node > 1:
                self.assumptions.append(self._book.say("assume-groups", groups=run.groups_per_node))
            yield from self._faults_of(run)
        if measured is None:
            yield self._lacking("bus_bandwidth", "nccl_output and link_gbps")
        elif run and run.log.bypass:
            yield self._say("bus_bandwidth", "not_checked", f"bus-{run.log.bypass}")
        elif nodes == 1:
            yield self._say("bus_bandwidth", "not_checked", "bus-one-node")
        else:
            yield from self._across_fabric(measured, nodes)

    def _across_fabric(self, measured: float, nodes: int | None) -> Iterator[RoceFinding]:
        request, run = self._request, self._run
        links = request.links_per_node or (run.ranks_per_node if run else None)
        unsteady = list(self._unsteadiness(run)) if run else []
        yield from unsteady
        if not (request.link_gbps and links):
            missing = [name for name, had in (("link_gbps", request.link_gbps), ("links_per_node", links)) if not had]
            yield self._lacking("bus_bandwidth", listing(missing))
            return
        self.assumptions.append(self._book.say("assume-line-rate", links=links, gbps=request.link_gbps))
        if not request.links_per_node:
            self.assumptions.append(self._book.say("assume-links", links=links))
        link_rate = request.link_gbps / 8
        finding = self._too_few_ranks(measured, links, link_rate)
        finding = finding or self._against_target(measured, links * link_rate, nodes)
        if finding.status != "pass" or not unsteady:
            yield finding
        if finding.status == "pass" and not unsteady:
            yield from self._limits_of_a_pass()

    def _faults_of(self, run: AllReduceRun) -> Iterator[RoceFinding]:
        if run.wrong_values:
            yield self._say("bus_bandwidth", "fail", "bus-wrong")
        if run.log.failure:
            yield self._say("bus_bandwidth", "fail", "bus-failure", line=run.log.failure)
        if run.log.under_own_minimum:
            yield self._say("bus_bandwidth", "fail", "bus-own-minimum")
        if run.log.warning:
            yield self._say("bus_bandwidth", "warning", "bus-warned", line=run.log.warning)
        if run.largest_error > self._book.value("most-error"):
            yield self._say("bus_bandwidth", "warning", "bus-inexact", error=run.largest_error)
        if run.differing_bits:
            yield self._say("bus_bandwidth", "warning", "bus-bits-differ")
        if not run.finished:
            yield self._say("bus_bandwidth", "warning", "bus-cut")
        if run.unread_rows:
            yield self._say("bus_bandwidth", "warning", "bus-unread", count=run.unread_rows)

    def _unsteadiness(self, run: AllReduceRun) -> Iterator[RoceFinding]:
        value = self._book.value
        large_bytes = value("large-message") * 1e6
        fall = deepest_fall(run.sizes, large_bytes)
        if fall and fall.percent_kept < self._book.value("bus-kept"):
            yield self._of_fall("fail" if fall.low.size_bytes >= large_bytes else "warning", "bus-falls", fall)
        elif fall := collapse(run.sizes, value("medium-message") * 1e6, value("dip-kept"), value("slump-kept")):
            yield self._of_fall("warning", "bus-collapses", fall)
        large_bytes = min(large_bytes, max(size.size_bytes for size in run.sizes))
        variation = max(size.variation_percent or 0 for size in run.sizes if size.size_bytes >= large_bytes)
        if variation > self._book.value("most-variation"):
            yield self._say("bus_bandwidth", "warning", "bus-jitter", variation=variation)

    def _of_fall(self, status: Status, key: str, fall: Fall) -> RoceFinding:
        peak, low = fall
        megabytes = {"peak_mb": round(peak.size_bytes / 1e6, 3), "low_mb": round(low.size_bytes / 1e6, 3)}
        return self._say(
            "bus_bandwidth", status, key, peak=peak.bus_gbytes_per_s, low=low.bus_gbytes_per_s, **megabytes
        )

    def _limits_of_a_pass(self) -> Iterator[RoceFinding]:
        """A good figure says little if it comes from one size alone, or from a small part of the cluster."""
        run, gpus, value = self._run, self._request.gpus, self._book.value
        if run is None:
            return
        if fall := lone_peak(run.sizes, value("large-message") * 1e6, value("bus-target"), value("slump-kept")):
            yield self._of_fall("warning", "bus-lone-peak", fall)
        if gpus and run.ranks and 100 * run.ranks < value("least-tested") * gpus:
            percent = round(100 * run.ranks / gpus, 1)
            yield self._say("bus_bandwidth", "warning", "bus-part-tested", ranks=run.ranks, gpus=gpus, percent=percent)

    def _too_few_ranks(self, measured: float, links: int, link_rate: float) -> RoceFinding | None:
        """Ranks that fill a link each, and leave a node's other links idle, neither pass nor fail the fabric."""
        ranks = self._run.ranks_per_node if self._run else None
        target = self._book.value("bus-target") / 100 * link_rate
        if ranks and ranks * target < measured <= links * target:
            return self._say(
                "bus_bandwidth", "not_checked", "bus-few-ranks", measured=measured, ranks=ranks, links=links
            )
        return None

    def _under_target(self, megabytes: float | None) -> tuple[Status, str]:
        if megabytes is not None and megabytes < self._book.value("large-message"):
            return "warning", "bus-small"
        if self._run and (self._run.unread_rows or not self._run.finished):
            return "warning", "bus-partial"
        return "fail", "bus-low"

    def _against_target(self, measured: float, line: float, nodes: int | None) -> RoceFinding:
        self.percent = round(100 * measured / line, 1)
        megabytes = max(each.size_bytes for each in self._run.sizes) / 1e6 if self._run else None
        outcome: tuple[Status, str]
        if 100 * measured <= self._book.value("bus-target") * line:
            outcome = self._under_target(megabytes)
        elif nodes and nodes < self._book.value("fewest-nodes"):
            outcome = ("warning", "bus-two-nodes")
        elif measured > line:
            outcome = ("warning", "bus-impossible")
        else:
            outcome = ("pass", "bus-good") if nodes else ("warning", "bus-no-nodes")
        mb = round(megabytes or 0, 3)
        return self._say("bus_bandwidth", *outcome, measured=measured, line=line, percent=self.percent, mb=mb)
