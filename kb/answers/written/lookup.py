"""Finds the entries of the guide that may answer a question, with the models only where words leave doubt."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from fabrickb.kb.answers.resources import Resources
from fabrickb.kb.answers.written.focus import actions_of
from fabrickb.kb.answers.written.question import Question
from fabrickb.kb.search.guide.index import GuideIndex, Match
from fabrickb.kb.search.guide.terms import stems_of
from fabrickb.kb.search.guide.weights import IN_THE_FIELD
from fabrickb.kb.search.models import Vectors

# The chances from which an entry is the answer, is offered as related, and is worth reading.
LIKELY, NEAR, _WORTH_READING = 0.34, 0.15, 0.05
_LIKELY_NOTE = 0.25  # the notes overlap, and so share the chance that one of them would have alone
_LIKELY_BY_WORDS, _SURE_BY_WORDS = 0.5, 0.85
_SURE_OF_THE_FIELD = 0.6
_ALL_BUT_A_WORD, _LITTLE = 0.9, 0.35  # of a question's weight
_COUNT = re.compile(r"\bhow many\b", re.IGNORECASE)
# "4 lanes", "two panels"
_NUMBER = re.compile(r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|sixteen|dozens?)\b", re.I)
# "which should we pick", "is it worth it", "who sells"; not "how does PFC work"
_CHOICE_OR_MARKET = re.compile(
    r"\b(?:should|better|best|recommend|advi[cs]|choos|choice|pick|prefer|worth|or|versus|when|right|enough|need|"
    r"ready|good|bad|suit|eas[yi]|hard|plan|cost|pric|cheap|expens|pay|sav|market|vendor|suppl|sell|buy|order|lead)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Lookup:
    in_the_field: bool  # whether the question is on cluster networks at all
    matches: Sequence[Match] = ()  # the likeliest first
    best: Match | None = None  # the one to answer with

    @property
    def notes(self) -> list[Match]:
        return [match for match in self.matches if match.entry.is_a_note]


def look_up(question: Question, resources: Resources) -> Lookup:
    search, guide = resources.search, resources.search.guide
    found = guide.matches(question.terms, question.aside_terms)
    is_held = found[0].signs["anywhere"] >= _ALL_BUT_A_WORD
    is_sure = is_held and question.has_a_technical_name and found[0].chance >= _SURE_BY_WORDS
    if is_sure or resources.keywords_only or not search.semantic():
        if not (is_held or question.has_a_technical_name):
            return Lookup(False)
        found = _eligible(question, found)
        likely = [match for match in found if match.chance >= _LIKELY_BY_WORDS]
        return Lookup(True, found, _covering(question, likely, guide))
    wordings = search.models.embed_queries(question.wordings)
    found = guide.matches(question.terms, question.aside_terms, wordings)
    if not _is_in_the_field(signs_of_the_field(question, found[0], wordings, guide)):
        return Lookup(False)
    found = _eligible(question, found)
    return Lookup(True, found, _covering(question, found, guide))


def _is_in_the_field(signs: dict[str, float]) -> bool:
    if not signs["technical_name"] and signs["anywhere"] < _LITTLE:
        return False
    odds = IN_THE_FIELD["base"] + sum(IN_THE_FIELD[name] * value for name, value in signs.items())
    return 1 / (1 + math.exp(-odds)) >= _SURE_OF_THE_FIELD


def signs_of_the_field(question: Question, best: Match, wordings: Vectors, guide: GuideIndex) -> dict[str, float]:
    """What tells whether a question is on cluster networks at all. One on another field has a best entry too."""
    return {
        "foreignness": guide.embedded().foreignness(wordings),
        "unknown_words": guide.words.share_unknown(question.terms),
        "technical_name": float(question.has_a_technical_name),
        "anywhere": best.signs["anywhere"],
        "of_one_question": best.signs["of_one_question"],
        "all_questions": best.signs["all_questions"],
    }


def _covering(question: Question, found: list[Match], guide: GuideIndex) -> Match | None:
    """An entry must be likely, and must have a number if one is asked for.

    Where the very thing that is asked for is a word that no entry has, only a note that is twice as likely will do.
    """
    asks_the_unknown = guide.words.share_unknown(question.focus) > 0
    for match in found:
        if match.entry.is_a_note:
            needed = _LIKELY_NOTE if match is found[0] else LIKELY
            is_likely = match.chance >= (2 if asks_the_unknown else 1) * needed
        else:
            is_likely = match.chance >= LIKELY and not asks_the_unknown
        if is_likely and has_any_count_asked_for(question, match.entry.text) and _has_the_point(question, match):
            return match
    return None


def _has_the_point(question: Question, match: Match) -> bool:
    """An entry on a part or a host does not give its price, or say how to reset it, just because it describes it."""
    if len(question.concepts) == len({entity.key for entity in question.entities}):
        return True
    text = " ".join((match.entry.text, *match.entry.questions))
    has_the_action = set(stems_of(text)).issuperset(stems_of(" ".join(actions_of(question.clause))))
    return has_the_action and all(cue.search(text) for cue in question.metric_cues)


def has_any_count_asked_for(question: Question, text: str) -> bool:
    return not _COUNT.search(question.clause) or _NUMBER.search(text) is not None


def asks_for_an_opinion(question: Question) -> bool:
    names_a_company = any("organisation" in entity.types for entity in question.entities)
    return names_a_company or _CHOICE_OR_MARKET.search(question.text) is not None


def _eligible(question: Question, found: list[Match]) -> list[Match]:
    """A seller's opinion is no answer to a question of fact."""
    opinions = asks_for_an_opinion(question)
    worth_reading = [match for match in found if match.chance >= _WORTH_READING]
    return [match for match in worth_reading if opinions or not match.entry.node.flag("opinion")]
