import pytest

from tests.retrieval.history import History


@pytest.fixture
def history(searcher):
    return History(searcher)


@pytest.fixture
def without_encoder(monkeypatch):
    monkeypatch.setattr("berrypick.text.sentence_encoder.find_model_directory", lambda _: None)


@pytest.fixture(params=["with encoder", "without encoder"])
def each_encoder_state(request):
    if request.param == "without encoder":
        request.getfixturevalue("without_encoder")
