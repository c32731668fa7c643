import json
from pathlib import Path

import pytest
from PIL import Image
from workbench import ROOT, run_here, write_game

import designkit

CARD = """
    <card>
      <text x="{{ x or 6 }}" y="6" width="50" height="12" size="{{ size or 9 }}">{{ text }}</text>
      {% if art %}<image src="{{ art }}" x="6" y="30" width="50" height="50"/>{% endif %}
      {% if name == "Broken" %}{{ nonsense }}{% endif %}
    </card>
"""


def game(*rows, **files):
    listed = "\n".join(["name,count,text,x,size,art,text_es", "Fine,1,Hello,,,,Hola", *rows])
    named = {name.replace("_", "."): text for name, text in files.items()}
    return write_game({"cards.csv": listed, "card.xml.j2": CARD, **named})


def test_every_problem_is_listed_with_its_card_in_one_run():
    folder = game(
        "Broken,1,Hi,,,,",
        f"Long,3,{'word ' * 200},,,,",
        "Tiny,1,Hi,,3,,",
        "Glyph,1,\U00013000,,,,",
        "Lost,1,Hi,,,lost.png,",
        "Blurred,1,Hi,,,small.png,",
        "Edge,1,Hi,0.5,,,",
        "Shelved,0,Hi,,3,,",
    )
    Image.new("RGB", (380, 380)).save(folder / "small.png")  # 193 dpi
    done = run_here("check", folder, "--json")
    assert done.returncode == 1
    assert [(problem["card"], problem["kind"]) for problem in json.loads(done.stdout)["problems"]] == [
        ("Broken", "template"),
        ("Long", "overflow"),
        ("Tiny", "small-type"),
        ("Glyph", "missing-glyph"),
        ("Lost", "missing-art"),
        ("Blurred", "low-resolution"),
        ("Edge", "safe-margin"),
    ]
    assert not Path("output").exists()


def test_every_language_is_checked():
    folder = game(f"Wordy,1,Short,,,,{'palabra ' * 200}", game_toml='languages = ["en", "es"]')
    assert [(problem["card"], problem["lang"]) for problem in designkit.check(folder)["problems"]] == [
        ("Wordy", "es")
    ]
    assert not designkit.check(folder, lang="en")["problems"]


def test_print_warns_of_overflow():
    assert "Long" in " ".join(designkit.print(game(f"Long,3,{'word ' * 200},,,,"))["warnings"])


def test_the_rules_are_parsed_and_never_run():
    folder = game(rules_py="open('ran', 'w').close()")
    assert designkit.print(folder)["files"] and designkit.export(folder)["files"]
    assert not designkit.check(folder)["problems"]
    assert not Path("ran").exists()
    [problem] = designkit.check(game(rules_py="x = 1\ndef turn(:\n"))["problems"]
    assert "rules.py, line 2" in problem["text"]


def test_a_card_too_large_for_the_paper_is_a_problem():
    assert [problem["kind"] for problem in designkit.check(game(), size="250x320mm")["problems"]] == ["paper"]


@pytest.mark.parametrize("example", sorted(path.name for path in (ROOT / "cards").iterdir()))
def test_the_examples_have_no_problems(example):
    assert designkit.check(ROOT / "cards" / example)["problems"] == []
