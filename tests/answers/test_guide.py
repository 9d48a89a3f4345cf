"""Answers from the guide: found in other words than its own, and declined where it does not cover the question."""

import numpy as np
import pytest

from fabrickb.ingest.documents.builtin_vectors import builtin_texts
from fabrickb.kb.answers.written.core import core_of
from fabrickb.kb.search.guide.entries import read_entries
from fabrickb.kb.search.guide.terms import stems_of
from fabrickb.kb.search.shipped_vectors import shipped_vectors
from fabrickb.kb.settings import Settings


@pytest.mark.parametrize(
    ("question", "phrase"),
    [
        ("firewall team asks which port rocev2 traffic is sent to", "4791"),
        ("two subnet managers are up, how is the master picked?", "priority"),
        ("boss wants to know what a PFC watchdog is, one sentence please", "watchdog"),
        ("there is a thing called SHIELD in the manual, what does it do?", "SHIELD"),
        ("what colour is single mode fibre", "ellow"),
        ("is it ok to mate an APC connector with a UPC one", "UPC"),
        ("why does my ib port keep flapping", "Likel"),
        ("which env var makes nccl use only certain ib adapters", "NCCL_IB_HCA"),
    ],
)
def test_an_entry_is_found_in_other_words(semantic, question, phrase):
    answer = semantic.answerer.ask(question)
    assert (answer.answered, phrase in answer.answer, len(answer.answer) <= 700) == (True, True, True)
    assert answer.citations
    assert all(citation.url for citation in answer.citations)


@pytest.mark.parametrize(
    "question",
    [
        "how many ounces does a bluefield-3 weigh",
        "how do i enable pfc on haiku",
        "what does NCCL_WALRUS_MODE do",
        "patent holder of the osfp cage?",
        "how do I reset a QM8700",
    ],
)
def test_a_text_on_the_right_subject_is_no_answer(semantic, question):
    answer = semantic.answerer.ask(question)
    assert (answer.answered, answer.route, answer.citations) == (False, "declined_no_evidence", [])


def test_what_comes_near_is_offered_as_related(semantic):
    answer = semantic.answerer.ask("how many ounces does a bluefield-3 weigh")
    assert any("BlueField-3" in related.text and related.citations for related in answer.related)


@pytest.mark.parametrize(
    "question",
    [
        "how do i train my cat",
        "which switch is best for a mechanical keyboard",
        "what top-p should i use with llama",
        "how long is the lead time on a new sofa",
        "which is better, tea or coffee",
        "best optics for stargazing",
        "is linen or cotton the better fabric",
    ],
)
def test_a_word_of_ours_does_not_bring_a_question_into_the_field(semantic, knowledge, question):
    for base in (semantic, knowledge):  # with the models, and without
        assert not base.answerer.ask(question).answered


def test_a_question_on_the_askers_own_port_is_declined(semantic):
    answer = semantic.answerer.ask("is pfc enabled on our spines")
    assert (answer.answered, answer.route) == (False, "declined_own_state")


def test_an_opinion_comes_only_for_a_choice(semantic, snapshot):
    opinions = [entry.text[:60] for entry in read_entries(snapshot.triples) if entry.node.flag("opinion")]

    def gives_one(question):
        answer = semantic.answerer.ask(question).answer
        return any(opinion in answer for opinion in opinions)

    assert gives_one("is ethernet always cheaper than infiniband")
    assert not gives_one("how does ethernet carry rdma")


@pytest.mark.parametrize(
    ("message", "core"),
    [
        ("on the bus, sorry for typos. what is a LID?", "what is a LID?"),
        ("someone at lunch asked what SHARP does", "what SHARP does"),
        ("we use DCQCN, how does it recover?", "how does DCQCN recover?"),
        ("what is ECN, one sentence", "what is ECN,"),
        ("NCCL says that the GID is wrong", "NCCL says that the GID is wrong"),
    ],
)
def test_the_talk_around_a_question_is_set_aside(snapshot, message, core):
    assert core_of(message, snapshot.entities, lambda piece: bool(snapshot.entities.find(piece, prose=False))) == core


def test_spellings_and_units_give_the_same_stems():
    assert stems_of("optimised fibre colours at 400GbE, -40dBm") == stems_of("optimized fiber color 400 Gb/s -40 dBm")


def test_no_two_entries_claim_one_question(snapshot):
    owners = {}
    for entry in read_entries(snapshot.triples):
        for question in entry.node.texts("answers") if not entry.is_a_note else ():
            assert owners.setdefault(question.lower().rstrip("?"), entry) is entry, question


@pytest.mark.parametrize("as_queries", [True, False])
def test_the_shipped_vectors_are_those_of_the_built_in_texts(semantic, snapshot, as_queries):
    texts = builtin_texts(snapshot, as_queries)
    vectors = shipped_vectors(Settings().embedding_model, list(texts))
    assert [text for key, text in texts.items() if key not in vectors][:3] == [], "run `make vectors`"
    sample = list(texts)[:: len(texts) // 8]
    computed = semantic.search.models.embed([texts[key] for key in sample], as_queries)
    assert np.einsum("ij,ij->i", computed, np.array([vectors[key] for key in sample])).min() > 0.999
