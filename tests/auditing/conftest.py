import pytest

from designkit.reports import pages


@pytest.fixture(autouse=True)
def no_pictures(request, monkeypatch):
    """Drawing the cards takes longer than the games, so only a test with "pictures" in its name does it."""
    if "pictures" not in request.node.name:
        monkeypatch.setattr(pages, "card_pictures", lambda *_: ({}, []))
