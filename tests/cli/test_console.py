"""The command line on other people's systems, and with awkward names."""

import os
import subprocess
import sys

from workbench import run_here, write_game


def test_redirected_output_is_utf8_whatever_the_code_page():
    game = write_game({"cards.csv": "name,count\nКот,2\n"})
    command = [sys.executable, "-m", "designkit", "cards", str(game)]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "Кот".encode() in subprocess.run(command, capture_output=True, env=environment, check=True).stdout


def test_a_name_that_starts_with_a_dash_is_no_flag():
    listed = write_game({"list.csv": "name,count\n-1 Curse,2\nOtter,1\n"}) / "list.csv"
    assert run_here("count", listed, "-1 Curse: 3", "--json").returncode == 0
    assert "-1 Curse,3" in listed.read_text()
