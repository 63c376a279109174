import pytest


@pytest.fixture(autouse=True)
def user_directory(tmp_path, monkeypatch):
    """Set HOME to a temporary directory, and PATH to one without executables."""
    directory = tmp_path / "user"
    directory.mkdir()
    monkeypatch.setenv("HOME", str(directory))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return directory
