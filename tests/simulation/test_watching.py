import re

import pytest
from tabletop import GAMES
from workbench import run_here

import designkit


@pytest.mark.slow
def test_replay_tells_the_very_games_that_the_report_names():
    flags = {"bots": "learner,random", "train": 40, "seed": 5, "count": "Swat: 1", "players": 3}
    for example in designkit.playtest("michu", games=60, **flags)["examples"].values():
        if example:
            told = designkit.replay("michu", example["game"], **flags)
            assert (
                told["turns"] == sum(line.startswith("Turn ") for line in told["story"]) == example["turns"]
            )


def test_play_shows_only_what_the_seat_sees():
    def transcript(mode):
        lines = []
        result = designkit.play(
            GAMES / "guessing", mode=mode, bots="random", seed=1, show=lines.append, ask=lambda _: "1"
        )
        assert result["ending"] == "guessed"
        return "\n".join(lines)

    assert "secret: 1 hidden card" in transcript("hidden")
    assert re.search(r"secret: (Owl|Fox|Elk)", transcript("peeked"))
    signs = transcript("rock-paper-scissors")
    assert "Seat 1: Show a sign: " in signs and "Seat 2: Show a sign" not in signs


def test_play_never_names_a_card_that_stays_in_a_rivals_hand():
    lines = []
    designkit.play("hearts", seat=2, bots="random", seed=4, show=lines.append, ask=lambda _: "1")
    known = set()
    for line in "\n".join(lines).splitlines():
        cards = set(re.findall(r"\w+ of \w+s\b", line))
        if re.match(r" *Seat \d plays ", line) or "seat 2's hand" in line:
            known |= cards
        assert cards <= known, line
    assert len(known) == 52


def test_play_asks_again_after_a_wrong_answer_and_leaves_quietly_at_the_end_of_input():
    done = run_here("play", "michu", "--bots", "random", input="9\nx\n1\n")
    assert done.stdout.count("Type a number from 1 to 2") == 2 and done.returncode != 0


STEALING = """
from designkit import Game

class Stealing(Game):
    def setup(self):
        self.players[1].hand.extend(sorted(self.deck, key=lambda card: card.name))
        self.players[0].see(self.players[1].hand[1])

    def turn(self, player):
        self.end("stole " + player.choose("Steal", player.opponent.hand).name, winners=[player])
"""


def test_play_does_not_list_a_rivals_hand_in_its_true_order(tmp_path):
    (tmp_path / "cards.csv").write_text("name,count\nAnt,1\nBee,1\nCat,1\n")
    (tmp_path / "game.toml").write_text("players = 2\n")
    (tmp_path / "rules.py").write_text(STEALING)
    shown = []
    result = designkit.play(tmp_path, bots="random", seed=1, show=shown.append, ask=lambda _: "3")
    assert "3. Bee" in "".join(shown)
    assert result["ending"] == "stole Bee"


@pytest.mark.parametrize("at", ["Seat 1: Play a card\n", "Seat 2 plays "])
def test_a_closed_terminal_is_not_blamed_on_the_rules(at):
    def show(text):
        if at in text:
            raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        designkit.play("michu", bots="random", seed=1, show=show, ask=lambda _: "1")
