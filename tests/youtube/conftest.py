import pytest

from tests.youtube.catalogue import CHESS
from tests.youtube.viewer import Viewer


@pytest.fixture
def viewer(searcher):
    """Someone who came back to one chess channel on four of the last nine days."""
    viewer = Viewer(searcher)
    viewer.import_watches(CHESS[:4])
    return viewer
