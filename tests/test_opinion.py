import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.opinion import (
    Opinion,
    apply_recommendation,
    create_binomial_opinion,
    create_opinion,
    fuse_by_averaging,
    fuse_by_consensus,
    measure_conflict,
)

EVEN_RATES = (0.5, 0.5)
THREE_OPINIONS = [
    Opinion((0.1, 0.3), 0.6, EVEN_RATES),
    Opinion((0.4, 0.2), 0.4, EVEN_RATES),
    Opinion((0.7, 0.1), 0.2, EVEN_RATES),
]
RATES = (0.5, 0.3, 0.2)
VACUOUS = create_opinion((0, 0, 0), RATES)

amounts = st.floats(0.01, 100) | st.just(0.0)
opinions = st.tuples(amounts, amounts, amounts).map(lambda e: create_opinion(e, RATES))
binomials = st.builds(create_binomial_opinion, amounts, amounts, st.floats(0.01, 0.99))


def flatten_opinion(opinion):
    return (*opinion.beliefs, opinion.uncertainty, *opinion.base_rates)


def are_close(a, b):
    return flatten_opinion(a) == pytest.approx(flatten_opinion(b), abs=1e-9)


def test_evidence_becomes_an_opinion():
    assert flatten_opinion(create_binomial_opinion(6, 2, 0.25))[:3] == pytest.approx(
        (0.6, 0.2, 0.2)
    )
    assert create_binomial_opinion(6, 2, 0.25).expectations[0] == pytest.approx(0.65)


def test_reference_values():
    assert flatten_opinion(fuse_by_consensus(THREE_OPINIONS))[:3] == pytest.approx(
        (0.651, 0.209, 0.140), abs=5e-4
    )
    assert flatten_opinion(fuse_by_averaging(THREE_OPINIONS))[:3] == pytest.approx(
        (0.509, 0.164, 0.327), abs=5e-4
    )


@given(binomials, binomials)
def test_consensus_is_the_papers_equations(a, b):
    ua, ub, ra, rb = a.uncertainty, b.uncertainty, a.base_rates[0], b.base_rates[0]
    kappa = ua + ub - ua * ub
    beliefs = tuple((x * ub + y * ua) / kappa for x, y in zip(a.beliefs, b.beliefs, strict=True))
    rate = (ra + rb) / 2
    if not (a.is_vacuous and b.is_vacuous):
        rate = (rb * ua + ra * ub - (ra + rb) * ua * ub) / (ua + ub - 2 * ua * ub)
    assert are_close(fuse_by_consensus([a, b]), Opinion(beliefs, ua * ub / kappa, (rate, 1 - rate)))


@given(st.lists(opinions, min_size=1, max_size=5), binomials)
def test_every_operator_returns_a_normalized_opinion(inputs, trust):
    for result in (
        fuse_by_consensus(inputs),
        fuse_by_averaging(inputs),
        apply_recommendation(trust, inputs[0]),
    ):
        assert min(flatten_opinion(result)) >= 0
        assert sum(result.beliefs) + result.uncertainty == pytest.approx(1)
        assert sum(result.expectations) == pytest.approx(1)


@given(opinions, opinions, opinions)
def test_consensus_commutes_associates_and_lowers_uncertainty(a, b, c):
    assert are_close(fuse_by_consensus([a, b]), fuse_by_consensus([b, a]))
    assert are_close(
        fuse_by_consensus([fuse_by_consensus([a, b]), c]),
        fuse_by_consensus([a, fuse_by_consensus([b, c])]),
    )
    assert fuse_by_consensus([a, b]).uncertainty <= min(a.uncertainty, b.uncertainty) + 1e-12


@given(opinions, opinions)
def test_an_abstaining_observer_changes_nothing(a, b):
    assert are_close(fuse_by_consensus([a, VACUOUS]), a)
    assert are_close(fuse_by_averaging([a, VACUOUS, b]), fuse_by_averaging([b, a]))


@given(opinions)
def test_averaging_is_idempotent(a):
    assert are_close(fuse_by_averaging([a, a, a]), a)


@given(opinions, binomials)
def test_recommendation_never_lowers_uncertainty(a, trust):
    assert apply_recommendation(trust, a).uncertainty >= a.uncertainty - 1e-12
    assert apply_recommendation(create_binomial_opinion(0, 0), a).is_vacuous
    assert are_close(apply_recommendation(Opinion((1, 0), 0, EVEN_RATES), a), a)


def test_conflict_detects_disagreement_at_equal_uncertainty():
    positive, negative = create_binomial_opinion(20, 0), create_binomial_opinion(0, 20)
    assert (
        fuse_by_consensus([positive, negative]).uncertainty
        == fuse_by_consensus([positive, positive]).uncertainty
    )
    assert measure_conflict([positive, negative]) > 0.7
    assert (
        measure_conflict([positive, positive])
        == measure_conflict([positive, create_binomial_opinion(0, 0)])
        == measure_conflict([positive])
        == 0
    )


def test_a_certain_opinion_is_not_fused():
    with pytest.raises(ValueError, match="overrides"):
        fuse_by_consensus([Opinion((1, 0), 0, EVEN_RATES), create_binomial_opinion(1, 1)])
