import pypdfium2
from workbench import write_game

from designkit.project import load
from designkit.rulebooks import Edition, make_rulebook

RACE = """
    from designkit import Game

    class Race(Game):
        def setup(self):
            for player in self.players:
                player.steps = 0

        def turn(self, player):
            player.steps += player.choose("Go on?", ["dawdle", "nap", "run"]) == "run"
            if player.steps == 5:
                self.end("home", winners=[player])

        def score(self, player):
            return player.steps
"""


def test_an_edition_that_may_not_train_gives_no_time_until_another_has(tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNKIT_CACHE", str(tmp_path / "cache"))
    files = {
        "cards.csv": "name\nShoe\n",
        "rules.py": RACE,
        "game.toml": "players = 2\n[rulebook]\nseconds_per_turn = 60\n",
        "rulebook.md.j2": "It takes {{ minutes() }} in all.",
    }
    project = load(write_game(files))

    def made(may_train):
        edition = Edition(project, None, may_train)
        page = pypdfium2.PdfDocument(make_rulebook(edition, (210, 297)).pdf)[0]
        return page.get_textpage().get_text_range(), edition

    text, edition = made(may_train=False)
    assert "It takes … in all" in text and " min" not in text
    assert edition.lacks_time and "playing time is left out" in edition.warnings[0]
    assert not list(tmp_path.glob("cache/learners/*"))
    for may_train in (True, False):
        text, edition = made(may_train)
        assert "It takes 10 in all" in text and "10 min" in text  # 9 turns; random players take 24
        assert not edition.lacks_time and not edition.warnings
    assert list(tmp_path.glob("cache/learners/*"))


def test_a_time_that_the_designer_gives_is_printed_as_it_is(book):
    settings = '[rulebook]\nminutes = "40–50"'.encode()
    assert "40–50 min" in book({"rules.py": RACE, "game.toml": settings, "rulebook.md.j2": "Run."}).text
