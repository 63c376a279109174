import pytest

from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Note
from berrypick.protocol.capture import PageViewed
from berrypick.protocol.decisions import Verdict
from berrypick.study.definition import AssignedTask, Condition, Question
from berrypick.study.enrolment import Enrolment
from tests.study.participants import SUBJECTS, StudyFixture
from tests.support import NEW_YEAR, make_search_events, query_database


def get_recorded_queries(participant):
    return [
        row["query"] for row in query_database(participant.home.study, "select query from pages")
    ]


def test_only_in_scope_events_are_recorded(tmp_path):
    participant = StudyFixture(tmp_path, sites=("google",), days=1).enrol_participant()
    participant.send_events(*make_search_events("before consent", NEW_YEAR - 1))
    page, _ = participant.search("in scope")
    participant.search("another site", site="bing")
    participant.edit_enrolment(Enrolment.pause)
    participant.search("paused")
    participant.edit_enrolment(Enrolment.resume)
    participant.send_events(*make_search_events("sent late from the pause", participant.now - 0.5))
    participant.send_events(PageViewed(at=participant.now + 1, page=page, attended=9))
    participant.search("resumed")
    participant.now += DAY
    participant.search("after the end")
    assert get_recorded_queries(participant) == ["in scope", "resumed"]
    assert query_database(
        participant.home.study, "select sum(attended_seconds) as s from pages"
    ) == [{"s": 0}]
    assert participant.participation.enrolment.get_state(participant.now) == "over"


def test_a_clock_set_back_does_not_undo_a_withdrawal(tmp_path):
    participant = StudyFixture(tmp_path).enrol_participant()
    participant.search("kept")
    participant.edit_enrolment(Enrolment.withdraw)
    participant.send_events(*make_search_events("after", NEW_YEAR + 1))
    assert get_recorded_queries(participant) == ["kept"]
    assert participant.get_due_prompt() is None
    with pytest.raises(BerrypickError, match="withdrawn"):
        participant.edit_enrolment(Enrolment.resume)


def search_after_repeated_clicks(tmp_path, **condition):
    participant = StudyFixture(
        tmp_path, conditions=(Condition(id="c", **condition),)
    ).enrol_participant()
    for _ in range(4):
        _, advice = participant.search("tide table", click=None)
        position = advice.order.index(5) + 1 if advice else 5
        participant.search("tide table", click=position)
        participant.now += DAY
    return participant.send_events(*make_search_events("tide table", participant.now))


def test_log_mode_classifies_and_gives_no_advice(tmp_path):
    assert [(type(e), e.intent) for e in search_after_repeated_clicks(tmp_path, mode="log")] == [
        (Verdict, "repeat")
    ]


@pytest.mark.parametrize("blind", [False, True])
def test_adaptive_reorders_with_or_without_labels(tmp_path, blind):
    *_, advice = search_after_repeated_clicks(tmp_path, mode="adaptive", blind=blind)
    assert (advice.order[0], advice.blind, bool(advice.offers)) == (5, blind, not blind)


def test_a_forced_intent_holds_whatever_the_verdict(tmp_path):
    (advice,) = search_after_repeated_clicks(tmp_path, mode="forced", intent="exploratory")
    assert advice.intent == "exploratory"


def test_interleaving_is_always_blind(tmp_path):
    *_, advice = search_after_repeated_clicks(tmp_path, mode="interleaved")
    assert advice.blind
    assert {"ours", "site"} <= set(advice.teams)


def test_conditions_alternate_every_period(tmp_path):
    participant, conditions = StudyFixture(tmp_path, period_days=2).enrol_participant(), []
    for _ in range(6):
        conditions.append(participant.condition)
        participant.now += DAY
    assert conditions == [conditions[0]] * 2 + [conditions[2]] * 2 + [conditions[0]] * 2
    assert conditions[0] != conditions[2]


def test_assigned_tasks_run_from_first_prompt_to_study_end(tmp_path):
    tasks = (AssignedTask(id="t", prompt="Find it.", minutes=5, wait_hours=1),)
    questions = (
        Question(id="age", kind="choice", text="Age?", when="start", choices=("young", "old")),
        Question(id="need", kind="need", when="before"),
        Question(id="useful", kind="usefulness"),
        Question(id="more", kind="text", text="Anything else?", when="end"),
    )
    participant = StudyFixture(tmp_path, tasks=tasks, questions=questions).enrol_participant()
    with pytest.raises(BerrypickError, match="not an answer"):
        participant.answer_prompt("ancient")
    assert participant.answer_prompt("old").text == "Age?"
    assert participant.get_due_prompt() is None
    participant.search("between tasks")
    participant.now += 3600
    assert participant.answer_prompt(Note(what="moss")).kind == "need"
    assert participant.answer_prompt().kind == "begin"
    participant.search("moss", click=2)
    assert participant.get_due_prompt().prompt.ends_at == pytest.approx(participant.now + 232)
    assert participant.answer_prompt().kind == "work"
    assert participant.answer_prompt("4").about == "Result 2"

    participant.now += 3600
    assert [participant.answer_prompt().kind for _ in range(2)] == ["need", "begin"]
    participant.search("moss")
    participant.now += 300
    participant.search("too late")
    assert [participant.answer_prompt().kind for _ in range(2)] == ["text", "over"]
    assert participant.get_due_prompt() is None
    assert get_recorded_queries(participant) == ["moss", "moss"]


def test_each_trial_starts_a_new_task(tmp_path):
    participant = StudyFixture(
        tmp_path, tasks=(AssignedTask(id="t", prompt="Go."),), questions=()
    ).enrol_participant()
    for _ in range(2):
        participant.answer_prompt()
        participant.search("moss")
        participant.search("moss types")
        participant.answer_prompt()
    assert len(query_database(participant.home.study, "select id from tasks")) == 2


def test_sampled_tasks_are_prompted_once_within_the_daily_quota(tmp_path):
    participant, asked = StudyFixture(tmp_path, ask_share=1, ask_a_day=2).enrol_participant(), []
    for subject in SUBJECTS[:5]:
        participant.now += 2400
        page, _ = participant.search(subject)
        while participant.get_due_prompt(page):
            asked.append(participant.answer_prompt(None, page).about)
    assert asked == ["Your search for “moss”"] * 2 + ["Your search for “tides”"] * 2
