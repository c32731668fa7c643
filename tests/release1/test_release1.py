"""What release 1 offered still works, and what it stored still opens.

`workspace/` and `recorded.json` were made with release 1 itself, by `record.py`. They never change.
"""

import inspect
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from urllib.request import urlopen

import pytest
from pinning import as_command, as_function, check_call, command_line, flags_of, read_recorded, text_of
from release1_calls import CALLS, PLAYING, READING

import designkit

HERE = Path(__file__).parent
RECORDED = read_recorded(HERE)
# Changed on purpose, with a step in the changelog: a list named alone is read with its entry in game.toml.
for card in RECORDED["results"]["cards-sheet"]["cards"]:
    card["list"] = "ships"
# Likewise: a part of the deck is exported to a folder of its own.
CALLS["export-tts"].exact = "cards"


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    def read_here(read, *arguments, seconds, memory):
        return read(*arguments)

    # The workbook is ours, and so needs no child process for each test.
    monkeypatch.setattr("designkit.project.reader.formats.workbooks.run_limited", read_here)
    shutil.copytree(HERE / "workspace", tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("run", [as_function, as_command])
@pytest.mark.parametrize("name", CALLS)
def test_each_call_gives_what_it_gave(name, run):
    check_call(CALLS[name], run, RECORDED["results"][name])


def test_every_name_is_there():
    assert all(callable(getattr(designkit, name)) for name in RECORDED["names"])
    assert command_line("--version").startswith("designkit ")
    with pytest.raises(designkit.DesignError) as caught:
        designkit.odds("harbour", "Sallt", draw=2)
    assert "Sallt" in caught.value.cause
    assert "Salt" in caught.value.remedy
    assert isinstance(caught.value.place, str)


@pytest.mark.parametrize("command", RECORDED["flags"])
def test_every_flag_and_parameter_is_there(command):
    offered = set(re.findall(r"--?[\w-]+", command_line(command, "--help")))
    assert set(RECORDED["flags"][command]) <= offered

    old, new = RECORDED["parameters"][command], inspect.signature(getattr(designkit, command)).parameters
    assert {name: new[name].kind.name for name in old} == {name: old[name]["kind"] for name in old}
    in_order = [name for name in old if old[name]["kind"] != "KEYWORD_ONLY"]
    assert list(new)[: len(in_order)] == in_order
    required = {
        name for name, each in new.items() if each.default is each.empty and each.kind != each.VAR_KEYWORD
    }
    assert required <= {name for name in old if old[name]["required"]}


def test_play_asks_and_shows():
    shown, stages = [], []
    result = designkit.play(
        "harbour", seat=2, show=shown.append, ask=lambda _: "1", progress=lambda *stage: stages.append(stage),
        **PLAYING | {"bots": "learner", "train": 9},
    )  # fmt: skip
    assert result.keys() >= {"seed", "turns", "ending", "winners", "scores"}
    assert (result["seed"], result["turns"], result["ending"]) == (3, 6, "sunk")
    assert sum("Load a ware" in text for text in shown) >= 2
    assert {len(stage) for stage in stages} == {3}
    assert "sunk" in command_line("play", "harbour", "--seat", 2, *flags_of(PLAYING), typed="1\n" * 9)


def test_replay_takes_a_playtests_flags():
    assert "all loaded" in command_line(
        "replay", "harbour", 1, "--games", 50, "--bots", "random", "--jobs", 1
    )


def test_preview_serves_a_page():
    words = ["preview", "lists/pond.txt", "--no-open", "--port", "0", *flags_of(READING)]
    with subprocess.Popen([sys.executable, "-m", "designkit", *words], stderr=subprocess.PIPE) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\S+", server.stderr.readline().decode())[0]
            with urlopen(address, timeout=30) as page:
                assert b"<html" in page.read()
        finally:
            server.terminate()


@pytest.mark.parametrize(("lang", "name"), [("en", "cards.pdf"), ("es", "cards.es.pdf")])
def test_the_cards_say_what_they_said(lang, name):
    def words(text):
        return Counter(re.findall(r"\w+", re.sub(r"revisi[oó]n \w+", "", text)))

    assert designkit.print("harbour", lang=lang)["warnings"] == []
    assert words(RECORDED["texts"][name]) - words(text_of(f"output/harbour/{name}")) == Counter()


def test_the_rulebook_has_all_its_figures():
    text = text_of(designkit.rulebook("harbour")["files"][0])
    for phrase in (
        "Load the ships before the tide", "Others", "of them food, for 2–3 sailors",
        "Deal 3 wares, or 2 in a storm",
        "The toll for three is 4, and for two 5", "Wares are food or cloth", "Silk is worth 4",
        "The cheapest cloth is Wool, and 4 wares have text", "Count to 3", "Harbour toll", "Ready to load",
        "all vote on whether to sail", "Take your time", "Dearer wins", "The stock", "A back", "A ware",
        "A crate", "cargo hold", "Bulky but warm", "Yours Load a ware",
    ):  # fmt: skip
        assert phrase in text


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_record_of_the_last_print_is_still_compared_with(lang):
    designkit.count("harbour", "Salt: 2", "Penny: 5")
    result = designkit.print("harbour", changed=True, lang=lang)
    assert result["take_out"] == [{"name": "Salt", "count": 2}]
    assert result["put_in"] == [{"name": "Penny", "count": 1}]
    again = designkit.print("harbour", changed=True, lang=lang)
    assert (again["take_out"], again["put_in"]) == ([], [])


def test_a_new_export_replaces_the_old_one_and_spares_the_designers_file():
    goods = Path("output/harbour/png/goods")
    (goods / "sketch.png").write_bytes(b"mine")
    designkit.count("harbour", "Silk: 0")
    designkit.export("harbour", to="png")
    assert {file.name for file in goods.glob("*.png")} == {"Café.png", "Salt.png", "Wool.png", "sketch.png"}
    assert "Silk" not in (goods / "quantities.csv").read_text(encoding="utf-8")
