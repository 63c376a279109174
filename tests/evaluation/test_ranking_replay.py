import json
from contextlib import closing

import pytest

from berrypick.evaluation.ranking_effect import get_learned_trust
from berrypick.evaluation.ranking_replay import SAME_QUERY_RULE, SHIPPED, replay_settings
from berrypick.store.database import open_database
from tests.ranking.lists import choose_daily
from tests.support import Searcher, run_cli


def test_each_list_is_ranked_knowing_only_what_came_before(searcher):
    choose_daily(searcher, "tide table", [5, 5, 5])
    choose_daily(searcher, "tide tabel", [5])
    replayed = replay_settings(searcher.db)
    better = {name: score.better for name, score in replayed.scores.items()}
    assert replayed.searches == 4
    assert (better[SHIPPED], better[SAME_QUERY_RULE], better["Without habit"]) == (3, 2, 0)
    assert replayed.scores[SHIPPED].gain.value == pytest.approx(3 * 0.8 / 4)


def test_the_command_reports_and_forgetting_takes_away_what_was_learned(home):
    assert "Nothing has been recorded" in run_cli("evaluate", "--ranking", expected_exit_code=1)
    home.update_settings(consented=True)
    with closing(open_database(home.database_path)) as db:
        choose_daily(Searcher(db), "tide table", [5] * 6)
        start, learned = get_learned_trust(db, "repeat")["habit"]
    assert learned > start
    assert SAME_QUERY_RULE in run_cli("evaluate", "--ranking")
    assert json.loads(run_cli("evaluate", "--ranking", "--format", "json"))["searches"] == 6
    assert "<svg" in run_cli("evaluate", "--ranking", "--format", "html")

    run_cli("forget", "--match", "tide", "--yes")
    assert "nothing to score" in run_cli("evaluate", "--ranking", expected_exit_code=1)
    with closing(open_database(home.database_path)) as db:
        assert get_learned_trust(db, "repeat")["habit"][1] == pytest.approx(start)
