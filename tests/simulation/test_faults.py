"""Whatever is wrong in rules.py, the designer gets its line and no traceback."""

import shlex
from pathlib import Path

import pytest
from tabletop import playtested
from workbench import run_here, write_game

from designkit import DesignError
from designkit.project import load
from designkit.simulation.rules import watchdog
from designkit.simulation.runner import enter
from designkit.simulation.setup import make_setup

HEAD = """\
from designkit import Game, bot

class Rules(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(2)

    def turn(self, player):
        card = player.choose("Play a card", player.hand)
"""
END = "        self.end('done', winners=[player])\n"


def game_with(line, toml="[options]\ntarget = 3\n"):
    rules = f"{HEAD}        {line}\n{END}"
    return write_game(
        {"cards.csv": "name,count,value\nOtter,9,1\nHeron,9,\n", "game.toml": toml, "rules.py": rules}
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("card.valeu", "Did you mean 'value'"),
        ("self.options.targt", "Did you mean 'target'"),
        ("card.value + 1", "blank cell is None"),
        ("card.value = 2", "cannot be changed"),
        ("self.discard.draw()", "empty pile"),
        ("player.hand.append(self.deck.take(1))", "extend"),
        ("if True print()", "Python cannot read this"),
        ("import random; random.random()", "self.random"),
        ("raise SystemExit", "self.end"),
        ("self.turn(player)", "RecursionError"),
        ("import not_installed", "not_installed"),
    ],
)
def test_a_fault_names_its_line(pool, line, words):
    with pytest.raises(DesignError, match=words) as caught:
        playtested(pool, game_with(line), bots="random")
    assert caught.value.place in [
        f"{Path('game', 'rules.py')}, line {n}" for n in (9, 10)[words != "RecursionError" :]
    ]


@pytest.mark.parametrize("bots", ["random", "learner"])
def test_the_offered_command_replays_the_failing_game_and_earlier_output_stays(bots):
    game_with("pass")
    assert run_here("playtest", "game", "--games", 10, "--bots", "random").returncode == 0
    report = Path("output/game/playtest.html").read_bytes()
    game_with("assert self.random.random() > 0.05, 'rare'")
    failed = run_here("playtest", "game", "--bots", bots, "--seed", 3, "--count", "Otter: 12")
    assert failed.returncode == 1 and "line 10" in failed.stderr and "Seat 1: Play a card:" in failed.stderr
    assert Path("output/game/playtest.html").read_bytes() == report
    again = run_here(*shlex.split(failed.stderr.split("designkit ")[-1]))
    assert (
        again.returncode == 1 and "AssertionError: rare" in again.stderr and "Turn 1, seat 1" in again.stdout
    )


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while player.choose('Again?', [1, 2]): self.setup()",
        "[0 for _ in iter(int, 1) if 0]",
    ],
)
def test_an_endless_loop_is_stopped_at_its_line(monkeypatch, loop):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.5)
    project = load(game_with(loop))
    with (
        pytest.raises(DesignError, match="for ever") as caught,
        enter(make_setup(project, project.modes[0], 2)) as room,
    ):
        room.play(0, "playtest", 1, [None, None])
    assert caught.value.place.endswith("line 10")


def test_an_own_bot_plays_and_a_wrong_answer_is_named(pool):
    game = game_with("self.track('first', card is player.hand[0])")
    rules = game / "rules.py"
    bots = "@bot\ndef first(game, player, question, options):\n    return options[0]\n"
    bots += "@bot\ndef wrong(game, player, question, options):\n    return 99\n"
    rules.write_text(rules.read_text() + bots)
    assert playtested(pool, game, bots="first", games=50)["tracked"] == {"first": 1}
    with pytest.raises(DesignError, match="wrong answered 99 to 'Play a card'"):
        playtested(pool, game, bots="wrong")


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (["--players", 7], 1, "2 to 6 players"),
        (["--players", "many"], 2, "2..6"),
        (["--bots", "lerner"], 2, "Did you mean 'learner'"),
        (["--games", 0], 2, "--games"),
        (["--set", "targt=4"], 1, "Did you mean 'target'"),
    ],
)
def test_a_wrong_flag_is_explained(flags, code, words):
    done = run_here("playtest", game_with("pass"), *flags)
    assert done.returncode == code and words in done.stderr


@pytest.mark.parametrize(("goal", "meant"), [("turn", "turns"), ('"endings.don"', "endings.done")])
def test_a_misspelt_goal_is_not_taken_for_met(pool, goal, meant):
    with pytest.raises(DesignError, match=f"Did you mean '{meant}'") as caught:
        playtested(pool, game_with("pass", f'[goals]\n{goal} = "..5"\n'), bots="random", games=20)
    assert caught.value.place.endswith("game.toml, line 2")
