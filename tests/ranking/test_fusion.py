import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.opinion import create_binomial_opinion
from berrypick.ranking import fusion
from berrypick.ranking.fusion import Evidence, compute_weight_for_odds, fuse_evidence, move_to_top
from berrypick.ranking.interleaving import interleave_team_draft
from berrypick.ranking.trust import compute_trust

RANKS = list(range(1, 11))
ranks = st.lists(st.integers(1, 200), unique=True, max_size=30).map(sorted)
weights = st.floats(-50, 50)
trusts = st.floats(0.01, 0.95)


def create_output(name, weights_by_rank, trust=0.9, group=None):
    evidence = {rank: Evidence(weight, f"{name}.") for rank, weight in weights_by_rank.items()}
    return fusion.ObserverOutput(name, group or name, compute_trust(trust), evidence)


@given(ranks, st.lists(st.tuples(weights, trusts), max_size=4), st.booleans())
def test_observers_that_say_the_same_of_every_result_keep_the_order(ranks, observers, averaged):
    outputs = [
        create_output(str(n), dict.fromkeys(ranks, weight), trust, "same" if averaged else None)
        for n, (weight, trust) in enumerate(observers)
    ]
    assert fuse_evidence(ranks, outputs) == (ranks, [])


@given(st.sampled_from(RANKS), st.floats(0, 2))
def test_neutral_evidence_does_not_lift_a_result_over_unobserved_ones(rank, weight):
    outputs = [
        create_output("for", {rank: weight}, 0.95),
        create_output("against", {rank: -weight}, 0.95),
    ]
    assert fuse_evidence(RANKS, outputs).order == RANKS


@given(st.lists(st.dictionaries(st.integers(1, 12), weights), max_size=3))
def test_any_new_order_has_every_result_and_an_explanation(weights_by_rank):
    order, moves = fuse_evidence(
        RANKS,
        [create_output(str(n), rank_weights) for n, rank_weights in enumerate(weights_by_rank)],
    )
    assert sorted(order) == RANKS
    assert bool(moves) == (order != RANKS)
    for move in moves:
        assert order.index(move.rank) + 1 != move.rank
        assert sum(move.shares.values()) == pytest.approx(1, abs=0.02)
        assert move.shares[move.reason[:-1]] == max(move.shares.values())


def test_correlated_evidence_is_averaged_and_independent_evidence_adds_up():
    def get_last_result_index(*groups):
        outputs = [
            create_output(f"{group}{n}", {10: 1.5}, group=group) for n, group in enumerate(groups)
        ]
        return fuse_evidence(RANKS, outputs).order.index(10)

    assert (
        get_last_result_index("a", "b")
        < get_last_result_index("a", "a")
        == get_last_result_index("a")
        < 9
    )


def test_evidence_is_discounted_by_trust_and_recommendation():
    strong = {10: compute_weight_for_odds(5, 10)}
    assert fuse_evidence(RANKS, [create_output("a", strong, 0.9)]).order[0] == 10
    assert fuse_evidence(RANKS, [create_output("a", strong, 0.3)]).order[0] == 1
    assert (
        fuse_evidence(
            RANKS, [create_output("a", strong)._replace(trust=create_binomial_opinion(0, 0))]
        ).order
        == RANKS
    )
    doubted = {10: Evidence(50, "", recommendation=create_binomial_opinion(0, 5))}
    assert (
        fuse_evidence(RANKS, [create_output("a", {})._replace(evidence_by_rank=doubted)]).order
        == RANKS
    )


def test_a_pin_overrides_any_evidence():
    order, moves = move_to_top(
        fuse_evidence(RANKS, [create_output("a", {5: 500, 9: -50})]), {9: "Pinned."}, "user"
    )
    assert order[:3] == [9, 5, 1]
    assert [(move.rank, move.reason) for move in moves] == [(9, "Pinned."), (5, "a.")]


@given(st.permutations(RANKS), st.text(max_size=4))
def test_team_draft_takes_turns_from_both_orders(ours, seed):
    order, teams = interleave_team_draft(ours, RANKS, seed)
    assert sorted(order) == RANKS
    for n, (rank, team) in enumerate(zip(order, teams, strict=True)):
        assert abs(teams[:n].count("ours") - teams[:n].count("site")) <= 1
        for own in {"ours": [ours], "site": [RANKS], "both": [ours, RANKS]}[team]:
            assert rank == next(r for r in own if r not in order[:n])


def test_team_draft_is_fair_to_someone_who_always_clicks_the_top():
    firsts = [interleave_team_draft(RANKS[::-1], RANKS, str(seed))[1][0] for seed in range(400)]
    assert 170 < firsts.count("ours") < 230
