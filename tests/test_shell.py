import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbench import write_game

from designkit.commands.shared.request import Request
from designkit.shell import shell_word, unescape

SHELLS = [["sh"], ["bash", "--norc", "-i"], ["zsh", "-f", "-i"], ["fish", "--no-config"]]
WORDS = [
    *("$5 Note", "Pay `touch RAN` Day", "$(touch RAN)", "(touch RAN)", "Boom!", "Go!!", "!x y", "it's", "''"),
    *('6" Ruler', "a\\", "a\\\\b\\'c", "*", "?", "[ab]", "{a,b}", "~", "=ls", "%self", "#1", "a;b&c|d>e<f"),
    *("", " ", "two\nlines", "é “猫”", "{U+24}", "%PATH%", "^x", "@all", "target.2=3..5"),
]


def pasted(shell, line):
    """What a command prints when it is typed at the shell's prompt."""
    if os.name == "nt" or not shutil.which(shell[0]):
        pytest.skip(f"{shell[0]} is not installed")
    home = {"HOME": str(Path.cwd()), "LC_ALL": "C.UTF-8"}
    done = subprocess.run(
        shell,
        input=f"{line}\n",
        capture_output=True,
        encoding="utf-8",
        env=os.environ | home,
        timeout=120,
        start_new_session=True,
        check=False,
    )
    assert not Path("RAN").exists()
    return done.stdout


@pytest.mark.parametrize("shell", SHELLS, ids=lambda shell: shell[0])
def test_every_word_comes_through_a_real_shell_as_it_was(shell):
    printed = pasted(shell, r"printf '%s\0' " + " ".join(map(shell_word, WORDS)))
    assert list(map(unescape, printed.split("\0")[:-1])) == WORDS


@given(st.sampled_from(WORDS) | st.text())
def test_on_windows_a_word_holds_nothing_that_cmd_or_powershell_would_read(word):
    quoted = shell_word(word, windows=True)
    assert re.fullmatch(r'[\w./\\:=+-]+|"[^$`%!"“”„\r\n]*(?<!\\)"', quoted)
    assert unescape(quoted.strip('"')) == word


def test_a_printed_command_replays_the_game_whatever_its_cards_are_called():
    name = "$5 `touch RAN` it's!"
    files = {
        "cards.csv": f"name,count,points,note\n{name},20,2,\nStone,30,1,\n",
        "game.toml": 'kit = "draft"',
    }
    write_game(files, "my $game")
    flags = {"bots": "random", "count": f"{name}: 60", "set": ["rounds=1", 'Stone.note="a|b {U+24}"']}
    line = Request.of("my $game", flags).replay_command(1)
    printed = pasted(SHELLS[1], f"{sys.executable} -m {line} --json")
    assert name in " ".join(json.loads(printed)["story"])
