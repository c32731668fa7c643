import json

from seats import Seat
from workbench import write_game

RULES = """
    from designkit import Game

    class Spies(Game):
        def turn(self, player):
            for each, role in zip(self.players, ["quagga", "wombat"]):
                each.secret.role = role
            self.react(player.opponent, "Block it?", name="Shield")
            player.choose("Go on", ["left", "right"])
"""


def test_a_person_with_no_reaction_is_still_asked_and_sees_only_their_own_secret(serve):
    game = write_game({"cards.csv": "name\nRock\nShield", "game.toml": "players = 2", "rules.py": RULES})
    first, second = map(Seat, serve(game, "--people", 2).links)
    assert second.asked()["view"]["prompt"]["text"] == "Block it?"
    second.move(0)
    assert first.asked()["view"]["prompt"]["text"] == "Go on"
    mine, theirs = (json.dumps(seat.look()).lower() for seat in (first, second))
    assert "quagga" in mine and "wombat" not in mine and "wombat" in theirs and "quagga" not in theirs
