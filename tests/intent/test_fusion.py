import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.intent.evidence import create_intent_opinion, probability_to_opinion
from berrypick.intent.fusion import SOURCES, fuse_opinions
from berrypick.intent.parameters import FUSION

amounts = st.floats(0, 100)
opinions = st.dictionaries(
    st.sampled_from(list(SOURCES)),
    st.builds(create_intent_opinion, lookup=amounts, exploratory=amounts, repeat=amounts),
)


def decide_intent(previous_intent="unsure", **observed):
    return fuse_opinions(observed, {}).decide_intent(previous_intent)


def test_no_evidence_is_unsure():
    assert tuple(fuse_opinions({}, {}).p.values()) == FUSION.base_rates
    assert decide_intent() == decide_intent(query=probability_to_opinion(0.5)) == "unsure"


def test_strong_conflict_is_unsure():
    fused = fuse_opinions(
        {
            "query": create_intent_opinion(lookup=8),
            "behaviour": create_intent_opinion(exploratory=14),
        },
        {},
    )
    assert fused.uncertainty < 0.1
    assert fused.p["exploratory"] > 0.6
    assert fused.decide_intent() == "unsure"


def test_correlated_observers_are_averaged():
    weak = create_intent_opinion(exploratory=0.6)
    assert decide_intent(behaviour=weak, berry_picking=weak) == "unsure"
    assert decide_intent(behaviour=weak, query=weak) == "exploratory"


def test_previous_intent_has_a_lower_threshold():
    weak = create_intent_opinion(exploratory=0.6)
    assert decide_intent(query=weak) == decide_intent("lookup", query=weak) == "unsure"
    assert decide_intent("exploratory", query=weak) == "exploratory"


def test_equal_lookup_and_repeat_evidence_is_a_lookup():
    assert decide_intent(familiar=create_intent_opinion(lookup=2, repeat=2)) == "lookup"


def test_distrusted_observer_is_discounted():
    observed = {"behaviour": create_intent_opinion(exploratory=10)}
    assert fuse_opinions(observed, {"behaviour": (10, 60)}).decide_intent() == "unsure"


@given(opinions)
def test_the_result_is_a_distribution_whatever_the_order(observed):
    fused = fuse_opinions(observed, {})
    assert sum(fused.p.values()) == pytest.approx(1)
    assert min(fused.p.values()) > 0
    assert fuse_opinions(dict(reversed(observed.items())), {}).p == pytest.approx(fused.p)


@given(opinions, st.sampled_from(list(SOURCES)))
def test_an_observer_that_abstains_changes_nothing(observed, name):
    assert fuse_opinions({name: create_intent_opinion()} | observed, {}).p == pytest.approx(
        fuse_opinions(observed, {}).p
    )


@given(opinions)
def test_strong_history_evidence_overrides_general_observers(observed):
    observed.pop("corrections", None)
    assert decide_intent(**observed | {"history": create_intent_opinion(repeat=30)}) == "repeat"


@given(st.floats(0, 0.99))
def test_fusion_is_monotonic_in_query_probability(p):
    lower, higher = (
        fuse_opinions({"query": probability_to_opinion(q)}, {}).p["exploratory"]
        for q in (p, p + 0.01)
    )
    assert lower < higher
