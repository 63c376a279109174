"""The reranker for web results, video cards and offline evaluation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from berrypick.protocol.actions import ActionEvent, PreferenceEvent
from berrypick.protocol.advice import Advice
from berrypick.protocol.fields import VerdictIntent
from berrypick.ranking.context import RankingContext
from berrypick.ranking.fusion import ObserverOutput, Ranking, fuse_evidence, move_to_top
from berrypick.ranking.interleaving import interleave_team_draft
from berrypick.ranking.observer import Policy, get_initial_trusts
from berrypick.ranking.parameters import RerankerParameters
from berrypick.ranking.trust import collect_votes, compute_trust
from berrypick.store.feedback import ObserverStatistics, get_observer_statistics

ContextT = TypeVar("ContextT", bound=RankingContext)

_DEFAULT_PARAMETERS = RerankerParameters()


@dataclass(frozen=True)
class Reranker(Generic[ContextT]):
    """Runs observers on a list and fuses their evidence.

    `get_policy` selects the observers for an intent; their trust is learned from clicks. Those in
    `user_request_policy` apply under every intent, with a fixed trust.
    """

    get_policy: Callable[[VerdictIntent, ContextT], Policy[ContextT]]
    user_request_policy: Policy[ContextT] = ()
    parameters: RerankerParameters = _DEFAULT_PARAMETERS

    def run_user_request_observers(self, context: ContextT) -> list[ObserverOutput]:
        return self._run_observers(self.user_request_policy, context, {})

    def run_intent_observers(
        self, context: ContextT, intent: VerdictIntent, statistics: Mapping[str, ObserverStatistics]
    ) -> list[ObserverOutput]:
        """Run the observers for `intent`. One that is not in `statistics` has its initial trust."""
        return self._run_observers(self.get_policy(intent, context), context, statistics)

    def get_active_observer_ids(self, context: ContextT, intent: VerdictIntent) -> set[str]:
        """Return the ids of the observers for `intent` that are not silent. Reads no results."""
        statistics = get_observer_statistics(context.db, intent, context.page.opened.site)
        return {
            observer_id
            for observer_id, trust in get_initial_trusts(self.get_policy(intent, context)).items()
            if compute_trust(trust, statistics.get(observer_id), self.parameters.trust).beliefs[0]
        }

    def fuse_outputs(self, context: ContextT, outputs: Sequence[ObserverOutput]) -> Ranking:
        """Order the movable results by the evidence in `outputs` alone, without pins."""
        active = [output for output in outputs if not output.trust.is_vacuous]
        return fuse_evidence(list(context.positions), active, self.parameters.odds_margin)

    def rerank_list(self, context: ContextT, intent: VerdictIntent, *, interleave: bool) -> Advice:
        """Return advice with the order, moves and votes for `context`.

        With `interleave`, an order that differs from the site's is interleaved with it and marked
        `blind`, unless a user action caused the reranking.
        """
        page = context.page
        statistics = get_observer_statistics(context.db, intent, page.opened.site)
        requested = self.run_user_request_observers(context)
        inferred = self.run_intent_observers(context, intent, statistics)
        order, moves = self._rank_with_pins(context, requested + inferred)
        ranks = context.all_ranks
        votes = collect_votes(
            inferred, list(context.positions), self.parameters.max_votes_per_observer
        )
        advice = Advice(at=context.cause.at, page=page.id, intent=intent, order=[], votes=votes)
        if interleave and not isinstance(context.cause, ActionEvent | PreferenceEvent):
            # The user's explicit requests are not under test, so both teams apply them.
            baseline_order = self._rank_with_pins(context, requested).order
            if baseline_order != order:
                # Seeding by task keeps the order the same after Back navigation.
                seed = f"{page.task.id} {page.query} {ranks[0]}"
                order, teams = interleave_team_draft(order, baseline_order, seed)
                team_by_rank = dict(zip(order, teams, strict=True))
                advice.order = _insert_fixed_ranks(ranks, order)
                advice.teams = [team_by_rank.get(rank, "both") for rank in advice.order]
                advice.blind = True
                return advice
        advice.order, advice.moves = _insert_fixed_ranks(ranks, order), moves
        return advice

    def _rank_with_pins(self, context: ContextT, outputs: Sequence[ObserverOutput]) -> Ranking:
        ranking = self.fuse_outputs(context, outputs)
        reasons = {rank: context.explain_pin(rank) for rank in context.pinned_ranks}
        return move_to_top(ranking, reasons, "preference") if reasons else ranking

    def _run_observers(
        self,
        policy: Policy[ContextT],
        context: ContextT,
        statistics: Mapping[str, ObserverStatistics],
    ) -> list[ObserverOutput]:
        return [
            ObserverOutput(
                observer.id,
                next(iter(group)).id,
                compute_trust(initial_trust, statistics.get(observer.id), self.parameters.trust),
                evidence_by_rank,
            )
            for group in policy
            for observer, initial_trust in group.items()
            if (evidence_by_rank := observer.compute_evidence(context))
        ]


def _insert_fixed_ranks(all_ranks: list[int], order: list[int]) -> list[int]:
    """Return `order` with the rest of `all_ranks` at their original indexes."""
    replacements = dict(zip(sorted(order), order, strict=True))
    return [replacements.get(rank, rank) for rank in all_ranks]
