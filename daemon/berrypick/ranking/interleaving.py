"""Team-draft interleaving, by which the self-test compares our order with the site's."""

from collections.abc import Sequence
from random import Random

from berrypick.protocol.advice import Team


def interleave_team_draft(
    our_order: Sequence[int], site_order: Sequence[int], seed: str
) -> tuple[list[int], list[Team]]:
    """Merge two orders of the same ranks. Return the merged order and each result's team.

    `seed` decides which team picks first in each round. A result that both teams would pick next
    has the team "both".
    """
    random = Random(seed)
    teams: dict[int, Team] = {}
    stacks: dict[Team, list[int]] = {
        "ours": [*reversed(our_order)],
        "site": [*reversed(site_order)],
    }

    def get_next_rank(team: Team) -> int:
        while stacks[team][-1] in teams:
            stacks[team].pop()
        return stacks[team][-1]

    while len(teams) < len(site_order):
        if get_next_rank("ours") == get_next_rank("site"):
            teams[get_next_rank("site")] = "both"
        else:
            for team in random.sample(list(stacks), 2):
                teams[get_next_rank(team)] = team
    return list(teams), list(teams.values())
