"""The engine's decisions. They are logged, so a new model never changes past ones."""

from berrypick.protocol.advice import RankingDecision
from berrypick.protocol.fields import Id, Intent, PageEvent, VerdictIntent

BERRY_PICKING_COLUMNS = (
    *("dqt", "dqs", "aart", "afrt_repeat", "afrt_add", "afrt_remove", "afrt_replace", "afrt_new"),
    *("qrpl", "avti", "anrpt", "udp", "udv"),
)


class Placed(PageEvent, kw_only=True, tag="placed"):
    """Assigns a page to a `task` and a `thread`. Each id is that of its first page.

    A `tentative` task has only a weak link to its thread: a slightly related search just before.
    """

    task: Id
    thread: Id
    tentative: bool = False


class Verdict(PageEvent, kw_only=True, tag="verdict"):
    """The predicted intent of the page's task at time `at`.

    Each observer's opinion is its belief in lookup, exploratory and repeat, then its uncertainty.
    Those that abstain are left out. `berry_picking` holds the task's features so far, in the order
    of `BERRY_PICKING_COLUMNS`, unless all are 0.
    """

    task: Id
    intent: VerdictIntent
    p: dict[Intent, float]
    uncertainty: float
    conflict: float
    observers: dict[str, list[float]]
    model: str
    corrected: bool = False
    berry_picking: list[float] = []


Decision = Placed | Verdict | RankingDecision
