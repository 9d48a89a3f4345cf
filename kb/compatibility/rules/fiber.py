"""The rules on the medium: a fiber's mode and connectors, an optic's reach and a cable's length."""

from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.parts import Part
from fabrickb.kb.catalog.standards import Optics, Standards, grade_rank
from fabrickb.kb.compatibility.results import EndName
from fabrickb.kb.compatibility.rulebook import FAIL, RuleResult, say
from fabrickb.kb.compatibility.rules.evidence import fiber_doubts
from fabrickb.kb.compatibility.rules.optical import cited
from fabrickb.kb.compatibility.rules.subjects import CableRun, OpticalPath


def fiber_mode(path: OpticalPath) -> list[RuleResult]:
    """The fiber must be single-mode or multimode, as each transceiver is."""
    if path.fiber is None:
        return []
    return [_mode(module, path.fiber, path.side_of(module)) for module in path.modules]


def _mode(module: Part, fiber: Part, side: EndName | None) -> RuleResult:
    mode, cord_mode = module.optics.mode, fiber.optics.mode
    if mode is None:
        return say("medium/unknown", part=module).at(side)
    if cord_mode is None:
        return say("medium/unknown", part=fiber)
    if mode is cord_mode:
        return say("medium/matches", cited(fiber, fact="fiberMode"), mode=mode)
    sources = cited(module, fiber, fact="fiberMode")
    return say("medium/differs", sources, part=module, mode=mode, fiber=fiber, fiber_mode=cord_mode).at(side)


def connectors(path: OpticalPath) -> list[RuleResult]:
    """Each end of the fiber must mate with its transceiver."""
    results = []
    cords = 2 if path.second_fiber else 1
    for module, on_leg in ((path.head, False), (path.leg, True)):
        if module and path.fiber:
            results.append(_connector(module, path.fiber, path.side(on_leg=on_leg), on_leg=on_leg, cords=cords))
    return results + _two_cords(path)


def _two_cords(path: OpticalPath) -> list[RuleResult]:
    """Where an optic needs two cords and one text may name both, that reading is to be confirmed."""
    fiber = path.fiber
    if fiber is None or fiber.optics.cords == 1 or path.second_fiber:
        return []
    key = "connector/two-cords" if fiber.optics.cords else "connector/one-cord-or-two"
    wide = [module for module in path.modules if too_few_fibers(module.optics, fiber.optics.connector)]
    return [say(key, cited(module, fact="opticalStandard"), part=module, fiber=fiber) for module in wide[:1]]


def _connector(module: Part, fiber: Part, side: EndName | None, *, on_leg: bool, cords: int) -> RuleResult:
    """`cords` is how many such cords serve one optical port of the module."""
    own, cord = module.optics, fiber.optics
    if cord.fault:
        return say("connector/cord", fiber=fiber, fault=cord.fault)
    offered, polish = _leg_end(cord) if on_leg else (cord.connector, cord.polish)
    sources = cited(module, fiber, fact="connector")
    values: dict[str, object] = {"part": module, "fiber": fiber}
    if own.connector and offered and not _may_mate(own.connector, offered):
        return say("connector/type", sources, connector=own.connector, fiber_connector=offered, **values).at(side)
    if is_for_parallel_optics(own, offered):
        values |= {"standard": own.standard, "fiber_connector": offered}
        return RuleResult("connector/not-parallel", values, cited(module, fact="opticalStandard") + sources, side)
    on_several_legs = on_leg and cord.legs > 1 and not too_few_fibers(own, cord.connector)
    if not on_several_legs and too_few_fibers(own, offered, max(cords, cord.cords or 2)):
        values |= {"connector": offered, "standard": own.standard, "fibers": 2 * (own.lanes or 0)}
        return RuleResult("connector/too-few-fibers", values, cited(module, fact="opticalStandard") + sources, side)
    return _polish(module, fiber, offered, polish, side)


def _polish(
    module: Part, fiber: Part, offered: Concept | None, polish: Concept | None, side: EndName | None
) -> RuleResult:
    """The result for a cord's end whose type is not ruled out."""
    own, sources = module.optics, cited(module, fiber, fact="connector")
    values: dict[str, object] = {"part": module, "fiber": fiber}
    if own.polish and polish and own.polish is not polish:
        return say("connector/polish", sources, polish=own.polish, fiber_polish=polish, **values).at(side)
    if unstated := _unstated(own, offered, polish):
        key, wanted = unstated
        return say(key, sources, connector=wanted, **values).at(side)
    return say("connector/matches", cited(fiber, fact="connector"), connector=termination(own.connector, own.polish))


def _leg_end(cord: Optics) -> tuple[Concept | None, Concept | None]:
    """The connector and polish at a cord's far end. With two kinds of connector, a lone polish is that of the head."""
    polish = cord.polish
    if cord.far_connector and not _same_family(cord.connector, cord.far_connector):
        polish = None
    return cord.far_connector or cord.connector, cord.far_polish or polish


def _unstated(own: Optics, offered: Concept | None, polish: Concept | None) -> tuple[str, str] | None:
    """Where the module or the cord is too vague to be sure of: the outcome, and the connector to confirm."""
    if own.connector is None or own.polish is None:
        return "connector/part-unstated", termination(offered or own.connector, polish or own.polish)
    if polish is None or offered is None or offered in own.connector.related("broader"):
        return "connector/fiber-unstated", termination(own.connector, own.polish)
    if own.connector is not offered:
        return "connector/part-unstated", termination(offered, polish)
    return None


def _may_mate(one: Concept, other: Concept) -> bool:
    """Whether two connectors may be the same, as "MPO" and "MPO-12" may."""
    return one in other.lineage() or other in one.lineage()


def _same_family(one: Concept | None, other: Concept) -> bool:
    return one is not None and one.lineage()[-1] is other.lineage()[-1]


def too_few_fibers(optics: Optics, offered: Concept | None, cords: int = 1) -> bool:
    """Whether cords with this connector lack a pair of fibers for each parallel lane of an optical port."""
    held = offered.values.get("fiber_count") if offered else None
    if not held or optics.multiplexing != "parallel" or not optics.lanes:
        return False
    return 2 * optics.lanes > cords * int(held[0])


def is_for_parallel_optics(optics: Optics, offered: Concept | None) -> bool:
    """Whether an MPO is offered to an optic of unstated connector whose standard puts every lane on one fiber pair."""
    is_duplex = optics.connector is None and optics.multiplexing in ("wavelength", "coherent")
    return is_duplex and offered is not None and offered.lineage()[-1].id == "mpo"


def termination(connector: Concept | None, polish: Concept | None) -> str:
    """A fiber's end in words, as "MPO-12/APC"."""
    return "/".join(str(fact) for fact in (connector, polish) if fact) or "matching"


def first_fiber(path: OpticalPath) -> list[RuleResult]:
    """The fiber must be long enough and well attested. If none was named, this says what the link needs."""
    if path.fiber:
        return _cord(path.fiber, path.run_m, path.catalog.standards)
    if path.head and path.leg and not path.failed:
        return [say("medium/no-fiber", needs=_fiber_needed(path.modules))]
    return []


def _cord(fiber: Part, run_m: float | None, standards: Standards) -> list[RuleResult]:
    results = _length(fiber, run_m, standards)
    if fiber.id:
        return results + fiber_doubts(fiber)
    multi_fiber = fiber.optics.connector and fiber.optics.connector.lineage()[-1].id == "mpo"
    return [*results, say("medium/described" if multi_fiber else "medium/described-duplex", fiber=fiber)]


def _fiber_needed(modules: list[Part]) -> str:
    """The fiber that these transceivers take, in words."""
    ends = " to ".join(sorted({termination(part.optics.connector, part.optics.polish) for part in modules}))
    mode = next((part.optics.mode for part in modules if part.optics.mode), None)
    return f"{mode or 'a'} fiber with {ends} connectors"


def second_fiber(path: OpticalPath) -> list[RuleResult]:
    """A second fiber needs a second optical port, or an optic too wide for one cord, and must suit it."""
    second, modules = path.second_fiber, path.modules
    if second is None:
        return []
    twins = [part for part in modules if part.optics.ports > 1]
    wide = [part for part in modules if too_few_fibers(part.optics, second.optics.connector)]
    results = []
    for module in twins or modules[:1]:
        if module not in wide:
            results += _second_port(module, path.fiber, second)
    for module in (twins or wide)[:1]:
        side = path.side_of(module)
        results += [_mode(module, second, side), _connector(module, second, side, on_leg=False, cords=2)]
        results += _cord(second, None, path.catalog.standards)
        if second.length_m and second.optics.mode is module.optics.mode:
            results.append(_reach_of(module, second, second.length_m))
    return results


def _second_port(module: Part, fiber: Part | None, second: Part) -> list[RuleResult]:
    if module.optics.ports < 2:
        return [say("splitter/one-port", cited(module, fact="opticalPorts"), part=module)]
    if fiber is None or not module.optics.uniform_fibers:
        return []
    mixed = (fiber.optics.legs > 1) != (second.optics.legs > 1)
    return [say("splitter/mixed" if mixed else "splitter/uniform", cited(module, fact="uniformFibers"), part=module)]


def reach(path: OpticalPath) -> list[RuleResult]:
    """The link must be within the reach of its weaker end, and within any limit on the pair."""
    modules, rulebook = path.modules, path.rulebook
    length_m = max(path.run_m or 0, (path.fiber and path.fiber.length_m) or 0) or None
    if length_m is None and len(modules) < 2:
        return []
    if any(rulebook.outcomes[result.key].wrong_fiber_mode for result in path.results):
        return []
    ends = [_reach_of(module, path.fiber, length_m) for module in modules]
    weaker = min(ends, key=lambda result: (-rulebook.severities[result.key], result.values.get("limit", 0)))
    table = path.pairing.table
    if table and table.max_length_m and (length_m or 0) > table.max_length_m and rulebook.worst([weaker]) < FAIL:
        return [say("reach/beyond-pair", table.backing.sources, length=length_m, limit=table.max_length_m)]
    return [weaker]


def _reach_of(module: Part, fiber: Part | None, length_m: float | None) -> RuleResult:
    optics, grade = module.optics, fiber and fiber.optics.grade
    values: dict[str, object] = {"part": module, "fiber": fiber, "length": length_m, "on": ""}
    if optics.reach_m is None:
        return RuleResult("reach/unknown", values, cited(module, fact="reach"))
    if grade and any(recorded.grade for recorded in optics.reaches):
        values["on"] = f" on {grade}"
    split_limit = optics.splitter_reach_m if fiber and fiber.optics.legs > 1 else None
    if length_m is None:
        key, more = "reach/no-length", _longest(optics, optics.reach_m, grade, split_limit)
    elif split_limit and length_m > split_limit:
        return say("reach/beyond-splitter", cited(module, fact="splitterReachM"), limit=split_limit, **values)
    else:
        key, more = _against_length(optics, optics.reach_m, fiber, length_m, split_limit)
    return RuleResult(key, values | more, cited(module, fact="reach"))


def _longest(optics: Optics, best_m: float, grade: Concept | None, split_limit: float | None) -> dict[str, object]:
    """The values that say how long a link may be, and on which grade if that matters."""
    certain_m = _reach_on(optics, grade)
    longest = certain_m if grade and certain_m else best_m
    values: dict[str, object] = {"limit": min(longest, split_limit or longest)}
    if not grade and certain_m != best_m:
        values["on"] = f" on {_grade_for(optics, best_m)}"
    return values


def _against_length(
    optics: Optics, best_m: float, fiber: Part | None, length_m: float, split_limit: float | None
) -> tuple[str, dict[str, object]]:
    """The outcome for a link of known length, and its values."""
    grade = fiber and fiber.optics.grade
    certain_m = _reach_on(optics, grade)
    if certain_m is not None and length_m <= certain_m:
        return "reach/within", {"limit": min(certain_m, split_limit or certain_m)}
    if best_m < length_m <= (optics.disputed_reach_m or 0):
        return "reach/disputed", {"limit": best_m, "disputed": optics.disputed_reach_m}
    if grade and _may_reach_further(optics, grade, length_m):
        return "reach/unknown", {}
    if grade and certain_m is not None:
        return "reach/beyond", {"limit": certain_m or best_m}
    if length_m > best_m:
        return "reach/beyond", {"limit": best_m}
    if grade:
        return "reach/unknown", {}
    return "reach/grade-unknown" if fiber else "reach/needs-grade", {"grade": _grade_for(optics, length_m)}


def _may_reach_further(optics: Optics, grade: Concept, length_m: float) -> bool:
    """Whether the reach is recorded only for worse fiber, and the standard gains enough on this grade."""
    grades = [recorded.grade for recorded in optics.reaches if recorded.grade]
    if not grades or optics.standard is None or not optics.standard.optics.reaches:
        return False
    best, usual = max(grades, key=grade_rank), optics.standard.optics
    on_best, on_this = _reach_on(usual, best) or 0, _reach_on(usual, grade) or 0
    return 0 < on_best < on_this and length_m <= on_this


def _reach_on(optics: Optics, grade: Concept | None) -> float | None:
    """The reach that is certain on a grade; with no grade, on the worst that is recorded."""
    if grade is None:
        return min(recorded.length_m for recorded in optics.reaches)
    reach = optics.reach_on(grade)
    return reach.length_m if reach else None


def _grade_for(optics: Optics, length_m: float) -> Concept | None:
    """The lowest grade of fiber that reaches so far."""
    enough = [recorded.grade for recorded in optics.reaches if recorded.grade and recorded.length_m >= length_m]
    return min(enough, key=grade_rank, default=None)


def cable_length(run: CableRun) -> list[RuleResult]:
    """A cable must be as long as the run, and no longer than its medium carries."""
    return _length(run.cable, run.link.length_m, run.catalog.standards)


def _length(cable: Part, run_m: float | None, standards: Standards) -> list[RuleResult]:
    too_long = _beyond_medium(cable, cable.length_m or run_m, standards)
    if too_long or run_m is None:
        return too_long
    longest = cable.length_m or cable.max_length_m
    if longest is None:
        return [say("cable-length/unknown", part=cable, length=run_m)] if cable.is_cable else []
    if run_m > longest:
        key = "cable-length/too-short"
    elif cable.length_m:
        key = "cable-length/enough"
    else:
        key = "cable-length/made"
    return [say(key, cited(cable, fact="variantOf"), part=cable, cable=longest, length=run_m)]


def _beyond_medium(cable: Part, length_m: float | None, standards: Standards) -> list[RuleResult]:
    """A catalog cable is trusted in the lengths that it is made in. A copy may state a longer one."""
    lane_gbps = cable.plug and cable.plug.lane_gbps
    made_m = cable.base.max_length_m or cable.base.length_m
    if not (lane_gbps and length_m) or (cable.id and made_m and (cable.length_m or 0) <= made_m):
        return []
    for limit in sorted(standards.cable_limits, key=lambda limit: limit.max_length_m):
        if limit.kind == cable.kind and lane_gbps >= limit.min_lane_gbps and length_m > limit.max_length_m:
            values = {"medium": limit.kind.upper(), "lane_gbps": lane_gbps, "limit": limit.max_length_m}
            return [say("cable-length/beyond-medium", limit.sources, length=length_m, **values)]
    return []


def takes_no_fiber(run: CableRun) -> list[RuleResult]:
    """A cable with its own plugs takes no fiber, and faces no module."""
    link = run.link
    if link.fiber or link.second_fiber or link.far.part not in (None, run.cable):
        return [captive(run.cable, "near")]
    return []


def captive(cable: Part, side: EndName) -> RuleResult:
    """The result for a cable that was named as if it were a transceiver."""
    return say("medium/captive", cited(cable, fact="kind"), part=cable).at(side)
