"""The order in which parts are tried in place of another."""

import pytest


@pytest.mark.parametrize(("number", "maker"), [("MMA4Z00-NS", "arista"), ("QSFP-100G-SR4-S", "nvidia")])
def test_every_candidate_is_ranked_once_and_a_filter_keeps_the_order(snapshot, number, maker):
    candidates, makers = snapshot.checker.candidates, frozenset([snapshot.concepts[maker]])
    part = snapshot.catalog.part_names.get(number)[0]
    ranked = candidates.like_for(part, makers)
    assert len(ranked) == len(set(ranked))
    assert set(ranked) == set(candidates.transceivers_for(makers | {part.maker}))
    assert (ranked[0].maker in makers, ranked[0].optics.mode) == (True, part.optics.mode)

    def has_four_lanes(other):
        return other.plug.lanes == 4

    assert list(candidates.likest(part, makers, has_four_lanes)) == list(filter(has_four_lanes, ranked))
