"""The words of a search that speak of the link: its protocol, its fiber grade, its length and its host's ports."""

from typing import NamedTuple

from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.standards import ETHERNET
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.figures import Distance, distances, speeds
from fabrickb.kb.text.lexicon import blanked, tidy
from fabrickb.kb.text.protocols import find_protocols
from fabrickb.kb.text.stated_ports import port_counts, without_counts

_ROUNDING = 0.1  # a cable that is sold as 6 ft is 2 m long


class LinkWords(NamedTuple):
    rest: str = ""  # the words that a record must still hold
    protocols: frozenset[str] = frozenset()
    grades: tuple[Concept, ...] = ()
    lengths: tuple[Distance, ...] = ()
    port_counts: tuple[int, ...] = ()  # of a host

    @property
    def protocol(self) -> str | None:
        """The one protocol that is named, or that a speed such as 100GbE implies."""
        named = set(self.protocols)
        if any(speed.ethernet and stands_alone(self.rest, speed.start, speed.end) for speed in speeds(self.rest)):
            named.add(ETHERNET)
        return named.pop() if len(named) == 1 else None

    @property
    def longest_m(self) -> float:
        return max((length.metres for length in self.lengths), default=0)

    def allow_length(self, length_m: float | None) -> bool:
        """Whether a cable or a fiber of this length is meant."""
        return all(length_m is not None and _is_meant(length_m, length) for length in self.lengths)


def read_link_words(snapshot: Snapshot, words: str | None, *, of_parts: bool) -> LinkWords:
    """A record's whole name is left as it is, and so is a piece of a number, as the 3M of CAB-Q-Q-100G-3M."""
    words = tidy(words or "")
    if not words or snapshot.catalog.part_names.get(words) or snapshot.catalog.host_names.get(words):
        return LinkWords(words)
    names = [name for name in find_protocols(words) if stands_alone(words, name.start, name.end)]
    protocols = frozenset(protocol for name in names for protocol in name.protocols)
    rest = blanked(words, names)
    if not of_parts:
        return LinkWords(without_counts(rest).strip(), protocols, port_counts=port_counts(rest))
    lengths = [found for found in distances(rest) if found.metres and stands_alone(rest, found.start, found.end)]
    rest, grades = blanked(rest, lengths), []
    for entity in snapshot.entities.find(rest, prose=False):
        concept = entity.record
        if not isinstance(concept, Concept) or not stands_alone(rest, entity.start, entity.end):
            continue
        if "fiber_grade" in concept.types:
            grades.append(concept)
            rest = blanked(rest, [entity])
    return LinkWords(rest.strip(), protocols, tuple(grades), tuple(lengths))


def stands_alone(words: str, start: int, end: int) -> bool:
    return not words[:start][-1:].strip(" ,;") and not words[end:][:1].strip(" ,;")


def _is_meant(length_m: float, asked: Distance) -> bool:
    slack_m = 0 if asked.metric else asked.metres * _ROUNDING
    if asked.is_bound:
        return length_m <= asked.metres + slack_m
    return abs(length_m - asked.metres) <= slack_m
