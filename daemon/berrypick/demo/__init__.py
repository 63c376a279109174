"""A simulated history for the dashboard demo. All its sites and channels are fictitious."""

from pathlib import Path

from berrypick.config.home import Home


def get_simulation_marker_path(home: Home) -> Path:
    return home.root / "simulated"


def is_simulated(home: Home) -> bool:
    return get_simulation_marker_path(home).exists()
