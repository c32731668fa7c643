"""The package as a whole: its types in a designer's editor, and its public names."""

import os
import re
import subprocess
import sys
from collections import Counter

import pytest
from workbench import ROOT, write_game

import designkit


def test_rules_pass_mypy_with_real_types_and_attributes_of_their_own():
    pytest.importorskip("mypy")
    rules = """
        from designkit import Game, Pile, Player

        class Mine(Game):
            def turn(self, player: Player) -> None:
                self.market = Pile(self.deck.take(3), face_up=True)
                player.gold = player.choose("Sell", player.hand).cost
                self.deck.top.wounds = 2
                self.deck.take("three")
    """
    path = write_game({"rules.py": rules}) / "rules.py"
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", str(ROOT / ".mypy_cache"), str(path)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"MYPYPATH": str(ROOT)})
    assert re.findall(r"rules\.py:(\d+): error", done.stdout) == ["8"]


def test_the_manual_lists_every_public_name():
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in dir(designkit) if name[0] != "_" and f"`{name}`" not in manual] == []


def test_no_two_classes_have_one_name():
    sources = (path.read_text("utf-8") for path in (ROOT / "designkit").rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"^class ([A-Z]\w*)", text, re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []
