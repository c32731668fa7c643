"""Slips that beginners make in rules.py: each either works as meant, or gets a message."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from textwrap import indent

import pytest
from tabletop import playtested
from workbench import run, write_game

import designkit
from designkit import DesignError
from designkit.project import load
from designkit.simulation import samples
from designkit.simulation.pool import open_pool
from designkit.simulation.runner import enter
from designkit.simulation.setup import make_setup

CARDS = "name,count,Mana Cost,wild\nOtter,6,1,FALSE\nHeron,3,2,TRUE\nComet,1,X,false\n"
WIN = "self.end('done', winners=[player])"


def game(turn, top="", more="", **files):
    """`top` is on line 2, and the turn starts on line 5 if `top` is one line."""
    rules = f"from designkit import Game, Pile, bot\n{top}\nclass Rules(Game):\n    def turn(self, player):\n"
    rules += f"{indent(turn, ' ' * 8)}\n{indent(more, ' ' * 4)}\n"
    return write_game({"cards.csv": CARDS, "game.toml": "players = 2\n", "rules.py": rules} | files)


def setup_of(folder):
    project = load(folder)
    return make_setup(project, project.modes[0], 2)


def play(folder):
    with enter(setup_of(folder)) as runner:
        return runner.play(0, "playtest", 1, [None, None])


@pytest.mark.parametrize(
    ("top", "value", "cause"),
    [
        ("SEEN = []", "SEEN.append(1) or len(SEEN)", "`SEEN`"),
        ("class Tally: odd = 0", "setattr(Tally, 'odd', 1 - Tally.odd) or Tally.odd", "`Tally.odd`"),
        ("def first(seen=set()): return not seen and not seen.add(1)", "first()", "`first`"),
        ("import itertools; IDS = itertools.count()", "next(IDS) % 3", "`IDS`"),
        ("from random import *", "randint(1, 6)", "chance"),
        ("from random import *; seed(1)", "randint(1, 6)", "chance"),
        ("from random import *; ONCE = random()", "ONCE", "chance"),
        ("from numpy.random import rand", "rand()", "chance"),
    ],
)
def test_a_game_that_does_not_repeat_is_refused_with_its_cause(top, value, cause):
    folder = game(f"self.track('x', {value})\n{WIN}", top)
    for _ in range(2):
        with pytest.raises(DesignError, match=f"played twice.*\n.*{cause}") as caught:
            play(folder)
        assert caught.value.place.endswith("rules.py, line 2")


def test_state_that_changes_no_game_is_allowed():
    assert play(game(f"self.track('x', CACHE.setdefault(1, 7))\n{WIN}", "CACHE = {}")).tracked == {"x": 7}


def test_playtests_and_rulebooks_are_both_checked(pool):
    folder = game(f"SEEN.append(1); self.track('x', len(SEEN))\n{WIN}", "SEEN = []")
    project = load(folder)
    with pytest.raises(DesignError, match="played twice"):
        playtested(pool, folder, bots="random", games=1)
    with pytest.raises(DesignError, match="played twice"):
        mode = project.modes[0]
        samples.mean_turns(project, mode, 2, lambda players: samples.timing_learners(project, mode, players))


def test_a_false_cell_is_false_and_still_its_text():
    counts = "len([c for c in d if c.wild]), len(d.where(wild='FALSE')), len(d.where(wild=False))"
    assert play(game(f"d = self.deck\nself.end(({counts}), winners=[])")).reason == "(3, 6, 7)"


@pytest.mark.parametrize(
    "turn",
    [
        f"try: {WIN}\nexcept: pass\nself.end('other', winners=[])",
        f"while True:\n    try: {WIN}\n    except (ValueError, BaseException): continue",
        f"try: {WIN}\nfinally: self.end('other', winners=[])",
        f"with suppress(BaseException): {WIN}\nself.track('late'); self.discard.draw()",
        f"try: {WIN}\nfinally: return",
    ],
)
def test_the_first_ending_stands(turn):
    match = play(game(turn, "from contextlib import suppress"))
    assert (match.reason, match.turns, len(match.winners), match.tracked) == ("done", 1, 1, {})


@pytest.mark.parametrize("score", ["str(8 + p.seat)", "('9', 1)", "(1, str(8 + p.seat))", "float('nan')"])
def test_a_score_that_is_no_number_is_refused(score):
    with pytest.raises(DesignError, match="not a number"):
        play(game("self.end('done')", more=f"def score(self, p): return {score}"))


@pytest.mark.parametrize(
    ("turn", "cooperative"), [("self.end('done')", False), ("self.end('done', winners=self.players)", True)]
)
def test_equal_scores_are_a_tie_unless_the_rules_name_all_as_winners(pool, turn, cooperative):
    result = playtested(pool, game(turn, more="def score(self, p): return 3"), bots="random", games=50)
    assert result["cooperative"] is cooperative
    assert ("Every game is a tie." in str(result["findings"])) is not cooperative
    assert "harder" not in str(result["findings"])  # random play says nothing of difficulty


def test_an_edited_data_file_makes_another_game():
    folder = game(WIN, "N = [open(f'data/{n}.txt').read() for n in 'a']", **{"data/a.txt": "1"})
    key = setup_of(folder).key
    (folder / "game.toml").write_text("players = 2\n# a comment\n")
    assert setup_of(folder).key == key
    (folder / "data/a.txt").write_text("2")
    assert setup_of(folder).key != key


@pytest.mark.parametrize(
    "top",
    [
        "from lib.effects import N",
        "import lib.effects; N = lib.effects.N",
        "from lib import effects as e; N = e.N",
        "N = int(open('data.json').read())",
        "from pathlib import Path; N = int((Path(__file__).parent / 'data.json').read_text())",
        "import os; N = int(open(os.path.join('game', 'data.json')).read())",
        "import os; N = 7 * os.path.exists('data.json') or open('nothing')",
    ],
)
@pytest.mark.parametrize("on_this_machine", [True, False])
def test_files_beside_the_rules_are_found(top, on_this_machine):
    files = {"data.json": "7", "lib/effects.py": "from .base import N", "lib/base.py": "N = 7"}
    folder, here = game(f"self.track('n', N)\n{WIN}", top, **files), Path.cwd()
    setup = setup_of(folder)
    if not on_this_machine:
        folder.rename("gone")
    with enter(setup) as runner:
        assert runner.play(0, "playtest", 1, [None, None]).tracked == {"n": 7}
    assert Path.cwd() == here


def test_a_bot_in_another_module_plays_and_may_take_about(pool):
    bots = "from designkit import bot\n@bot\ndef told(game, player, question, options, about): return about"
    turn = f"self.track('n', player.choose('Pick', range(9), about=4))\n{WIN}"
    folder = game(turn, "import mybots", **{"mybots.py": bots})
    assert playtested(pool, folder, bots="told", games=20)["tracked"] == {"n": 4}


def test_copies_leave_the_game_alone():
    turn = f"""\
self.deal(2)
card = player.hand[0]
card.marks, card.holder = [1], player
hand = deepcopy(player.hand)
assert type(hand) is Pile and repr(hand) == repr(player.hand) and hand[0].holder is player
hand[0].marks.append(2); hand.draw(); copy(player.hand).clear()
assert list(deepcopy({{player: 1}})) == [player]
deepcopy(player).hand.clear()
other = deepcopy(self)
other.shuffle(other.deck); other.deal(1); other.track('x'); other.players[0].choose('Try', [1, 2])
assert other.players[0].hand[0].holder is other.players[0] and len(other.deck) == 4
assert card.marks == [1] and len(player.hand) == 2 and len(self.deck) == 6
assert all(pile_of(card) is player.hand for card in player.hand)
{WIN}"""
    match = play(game(turn, "from copy import copy, deepcopy; from designkit.engine import pile_of"))
    assert match.reason == "done" and not match.answers and not match.tracked


@pytest.mark.parametrize(
    "use", ["n + 1", "5 - n", "3 >= n", "sum([1, n])", "range(n)", "int(n)", "n * 2 + 1", "max(1, n)"]
)
def test_text_used_as_a_number_names_its_cell(use):
    with pytest.raises(DesignError, match=r"Comet has 'X' under 'Mana Cost'.*cards.csv.*C4") as caught:
        play(game(f"for n in [card.mana_cost for card in self.deck]: {use}"))
    assert caught.value.place.endswith("line 5")


def test_a_cell_is_not_blamed_for_other_text():
    with pytest.raises(DesignError, match="TypeError") as caught:
        play(game("[card.mana_cost * 2 for card in self.deck]; 'a' + 1"))
    assert "Comet" not in str(caught.value)


@pytest.mark.slow
def test_whatever_the_rules_write_goes_to_standard_error():
    turn = "pprint('one'); sys.stdout.write('two'); os.write(1, b'three')\n"
    turn += f"try: input('four')\nexcept: pass\n{WIN}"
    folder = game(turn, "import os, sys; from pprint import pprint")
    done = run("playtest", folder, "--games", 1, "--bots", "random", "--jobs", 1, "--json")
    assert json.loads(done.stdout)["games"] == 1
    assert all(word in done.stderr for word in ("one", "two", "three", "four"))


def test_a_set_of_words_gives_one_game_in_a_playtest_a_rulebook_and_play(pool):
    folder = game("self.end(''.join(set('abcdefghijklmnop')), winners=[])")
    project = load(folder)
    (ending,) = playtested(pool, folder, bots="random", games=1)["endings"]
    assert samples.sample_game(setup_of(folder), project.modes[0]).ending["ending"] == ending
    assert designkit.play(folder, bots="random", seed=1, show=len)["ending"] == ending


@pytest.mark.parametrize("line", ["max(map(sum, permutations(range(30))))", "sleep(1000)"])
def test_a_call_that_cannot_be_interrupted_is_stopped_at_its_line(line):
    folder = game(line, "from itertools import permutations; from time import sleep")
    with open_pool(1) as pool, pytest.raises(DesignError, match="for ever") as caught:
        pool.run(exec, "from designkit.simulation.rules import watchdog; watchdog.KILL_AFTER = 0.5")
        playtested(pool, folder, bots="random")
    assert caught.value.place.endswith("line 5")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_a_stuck_worker_ends_with_its_command():
    turn = "os.write(2, b'%d\\n' % os.getpid()); max(map(sum, permutations(range(30))))"
    folder = game(turn, "import os; from itertools import permutations")
    command = [sys.executable, "-m", "designkit", "playtest", folder, "--bots", "random", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        worker = int(next(line for line in process.stderr if line.strip().isdigit()))
        time.sleep(0.3)
        process.send_signal(signal.SIGTERM)
        process.wait(30)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
