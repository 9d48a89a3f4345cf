"""Finds parts and hosts by words: any of their numbers, and any name of their maker, medium, protocol or plug."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from fabrickb.kb.browse.link_words import stands_alone
from fabrickb.kb.browse.own_speeds import has_speed
from fabrickb.kb.catalog.concepts import Concept
from fabrickb.kb.catalog.hosts import Host
from fabrickb.kb.catalog.names import fold
from fabrickb.kb.catalog.parts import FIBER, Part
from fabrickb.kb.catalog.precedence import Record, names_of
from fabrickb.kb.catalog.sentences import host_sentence, part_sentence
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.figures import Speed, speeds
from fabrickb.kb.text.lexicon import blanked, tidy

_TIMES = re.compile(r"(?<=G\d)X")  # the "X" of "800G2XFR4"
_SHORT = 3  # an abbreviation no longer than this also occurs inside words, as "IB" does in "fiber"


class _Text(NamedTuple):
    names: str  # folded, each after a space
    labels: str  # the description as it is written, with the labels of further concepts
    folded: str  # both


class _Term(NamedTuple):
    folded: str
    concept: Concept | None = None
    speed: Speed | None = None


class WordSearch:
    def __init__(self, snapshot: Snapshot) -> None:
        self._catalog, self._entities = snapshot.catalog, snapshot.entities
        self._texts: dict[Record, _Text] = {}

    def test(self, words: str | None) -> Callable[[Record], bool]:
        """The test of whether a record holds all the words, or is what they name."""
        if not words:
            return lambda record: True
        words = tidy(words)
        named = {*self._catalog.part_names.get(words), *self._catalog.host_names.get(words)}
        terms = self._terms(words)

        def holds_all(record: Record) -> bool:
            text = self._text(record)
            return record in named or all(_holds(record, text, term) for term in terms)

        return holds_all

    def has_stem(self, record: Record, stem: str) -> bool:
        """Whether one of a record's numbers starts with the stem."""
        return f" {fold(stem)}" in self._text(record).names

    def _terms(self, words: str) -> list[_Term]:
        """A concept inside a number, as the QSFP of QSFP-100G-SR4, is only a piece of that number."""
        terms, mentions = [], []
        for entity in self._entities.find(words, prose=False):
            if isinstance(entity.record, Concept) and stands_alone(words, entity.start, entity.end):
                terms.append(_Term(fold(words[entity.start : entity.end]), entity.record))
                mentions.append(entity)
        rest = blanked(words, mentions)
        for speed in reversed(speeds(rest)):
            if stands_alone(rest, speed.start, speed.end):
                terms.append(_Term(fold(rest[speed.start : speed.end]), speed=speed))
                rest = f"{rest[: speed.start]} {rest[speed.end :]}"
        return terms + [_Term(fold(word.strip(",;"))) for word in rest.split()]

    def _text(self, record: Record) -> _Text:
        if record not in self._texts:
            names = "".join(f" {fold(name)}" for name in (*names_of(record), *self._own_names.get(record, ())))
            labels = " ".join([self._description(record), *(str(sold.maker) for sold in record.rebadges)])
            self._texts[record] = _Text(names, labels, f"{names} {fold(labels)}")
        return self._texts[record]

    def _description(self, record: Record) -> str:
        concepts = self._catalog.concepts
        if isinstance(record, Host):
            card = ["adapter card"] if record.is_card else []
            return " ".join([host_sentence(record, concepts), *map(str, record.families), *card])
        optics, further = record.optics, []
        if optics.standard:
            further.append(optics.standard.label)
            if optics.ports == 2 and (twin := self._catalog.standards.twin_of(optics.standard)):
                further.append(twin.label)
        if optics.type and optics.ports > 1:
            further += [f"{optics.ports}x{optics.type}", f"{optics.ports}{optics.type}"]
        if record.is_cable:  # so that "passive" and "active" find it
            further += self._kind_names.get(record.kind, ())
        if record.kind == FIBER:  # a fiber carries any protocol
            further += [concept.label for concept in concepts.values() if "protocol" in concept.types]
        return " ".join([part_sentence(record, concepts), *further])

    @cached_property
    def _kind_names(self) -> dict[str | None, tuple[str, ...]]:
        kinds = [concept for concept in self._catalog.concepts.values() if "part_kind" in concept.types]
        return {kind.notation: kind.aliases for kind in kinds}

    @cached_property
    def _own_names(self) -> dict[Part | Host | Concept, list[str]]:
        """The item numbers and other aliases that the user imported."""
        names = defaultdict(list)
        for index in (self._catalog.part_names, self._catalog.host_names):
            for alias in index.aliases():
                for record in index.get(alias):
                    names[record].append(alias)
        return dict(names)


def _holds(record: Record, text: _Text, term: _Term) -> bool:
    if term.speed:
        return has_speed(record, term.speed)
    if term.concept is None:
        return term.folded in text.folded
    if "optical_standard" in term.concept.types and _TIMES.search(term.folded):  # makers' numbers leave the "x" out
        spellings = (term.folded, _TIMES.sub("", term.folded))
        return term.concept.label in text.labels or any(spelling in text.folded for spelling in spellings)
    return term.concept.label in text.labels or (len(term.folded) > _SHORT and term.folded in text.folded)
