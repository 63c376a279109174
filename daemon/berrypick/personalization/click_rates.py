"""The user's own position bias: the click model, fitted to their stored clicks."""

from berrypick.click_model import compute_click_rates
from berrypick.store.database import Connection
from berrypick.store.feedback import get_position_counts


def estimate_click_rates(db: Connection, site: str, intent: str) -> list[float]:
    """Return the click rate by position, from 1, on lists that `site` itself ordered."""
    return compute_click_rates(get_position_counts(db, site, intent))
