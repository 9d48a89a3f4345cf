"""The last route: it answers from what is written, or declines and says why."""

from collections.abc import Sequence

from fabrickb.kb.answers.intents import Request
from fabrickb.kb.answers.model import Answer, declined
from fabrickb.kb.answers.resources import Resources
from fabrickb.kb.answers.scope import asks_for_a_cause, out_of_scope_kind
from fabrickb.kb.answers.written import definitions, figures, lookup, quoting
from fabrickb.kb.answers.written.entries import from_entry, related
from fabrickb.kb.answers.written.gaps import missing_from_its_source
from fabrickb.kb.answers.written.premises import corrected_premise
from fabrickb.kb.answers.written.question import Question, QuestionReader
from fabrickb.kb.base.memo import cached_on_owner
from fabrickb.kb.base.wording import listing
from fabrickb.kb.catalog.catalog import Catalog
from fabrickb.kb.search.guide.index import Match
from fabrickb.kb.search.search import Search
from fabrickb.kb.snapshot import Snapshot
from fabrickb.kb.text.mentions import looks_like_a_number, tokens
from fabrickb.kb.text.part_match import LENGTH_MATCHES
from fabrickb.kb.text.resolve import resolve_part

_LENGTHS_NAMED = 8


def answer(request: Request, resources: Resources) -> Answer:
    question = question_reader(resources.snapshot, resources.search).read(request)
    kind = out_of_scope_kind(request.clause) and out_of_scope_kind(question.clause)
    if kind and not (kind == "own-state" and asks_for_a_cause(question.clause)):
        by_words = resources.search.guide.matches(question.terms, question.aside_terms)
        return _out_of_scope(kind, [match for match in by_words if match.chance >= lookup.LIKELY], resources.snapshot)
    if at_once := missing_from_its_source(question, resources) or figures.from_own_claims(question, resources):
        return at_once
    if defined := definitions.what_it_is(question, resources):
        return defined
    found = lookup.look_up(question, resources)
    reply = _from_knowledge(question, found, resources)
    if reply is None:
        snapshot = resources.snapshot
        reply = _out_of_scope(kind, found.matches, snapshot) if kind else _not_covered(question, found, resources)
    cause = "the models were busy" if resources.keywords_only else resources.search.unavailable_reason
    reply.notice = cause and f"Searched by keywords only: {cause}."
    return reply


@cached_on_owner(1)
def question_reader(snapshot: Snapshot, search: Search) -> QuestionReader:
    return QuestionReader(snapshot, search.speller, search.guide.words)


def _from_knowledge(question: Question, found: lookup.Lookup, resources: Resources) -> Answer | None:
    if quoted := quoting.from_own_documents(question, found, resources):
        return quoted
    if found.best is None:
        claims = figures.from_claims(question, resources) if found.in_the_field else None
        return claims or quoting.from_the_articles(question, found, resources)
    articles_answer_too = bool(found.notes) and found.notes[0].chance >= lookup.NEAR
    beside = quoting.beside(question, found.best, found.notes, resources) if articles_answer_too else []
    return from_entry(found.best.entry, question, resources, beside)


def _out_of_scope(kind: str, found: Sequence[Match], snapshot: Snapshot) -> Answer:
    node = next(node for node in snapshot.triples.of_type("OutOfScope") if node.text("notation") == kind)
    return declined(node.texts("wording")[0], f"declined_{kind.replace('-', '_')}", related(found, snapshot))


def _not_covered(question: Question, found: lookup.Lookup, resources: Resources) -> Answer:
    if premise := corrected_premise(resources.snapshot, question):
        return Answer(premise.text, True, "premise", premise.citations, [premise])
    if reason := _missing_length(question.clause, resources.snapshot.catalog):
        return declined(reason, "declined_no_evidence")
    if found.in_the_field or question.has_a_technical_name:
        reason = "My sources do not answer that. Ingest a document that does, and ask again."
        return declined(reason, "declined_no_evidence", related(found.matches, resources.snapshot))
    reason = "I found nothing on that. I answer questions on AI cluster networks: fabrics, optics and cables."
    return declined(reason, "declined_off_topic")


def _missing_length(text: str, catalog: Catalog) -> str | None:
    """Says so if a number in the text is a known cable's, in a length that has no record."""
    for start, end in tokens(text):
        if not looks_like_a_number(text[start:end]):
            continue
        found = resolve_part(catalog, text[start:end])
        if found.part and found.match in LENGTH_MATCHES:
            series = found.part.base
            held = f" It has {listing(series.variants, most=_LENGTHS_NAMED)}." if series.variants else ""
            return f"{found.part} reads as a length of {series}, and the catalog does not hold that length.{held}"
    return None
