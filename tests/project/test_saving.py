"""A write changes what was asked, and nothing else. Every such write ends in `save_game`."""

import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbench import write_game

import designkit
from designkit import DesignError
from designkit.project import (
    Change,
    apply_changes,
    check_option,
    describe_option,
    for_players,
    load,
    parse_set,
    save_game,
    write_changes,
)

SEATS = (2, 3, 4)
TABLE = st.fixed_dictionaries(dict.fromkeys(SEATS, st.integers(1, 9)))
OPTIONS = st.dictionaries(st.sampled_from(["hand_size", "rounds"]), st.integers(1, 9) | TABLE)
KIT_DEFAULTS = {"hand_size": 7, "rounds": 3}


def lines(options, dotted):
    for key, value in options.items():
        if not isinstance(value, dict):
            yield f"{key}  = {value}  # about {key}"
        elif dotted:
            yield from (f"{key}.{n} = {each}" for n, each in value.items())
        else:
            yield f"{key} = {{ {', '.join(f'{n} = {each}' for n, each in value.items())} }}  # by hand"


def values_in(path):
    """By mode, option and number of players, worked out from the file alone."""
    settings = tomllib.loads(path.read_text("utf-8-sig"))
    return {
        (mode, key, n): value[str(n)] if isinstance(value, dict) else value
        for mode, own in settings.get("modes", {"": {}}).items()
        for key, value in (KIT_DEFAULTS | settings.get("options", {}) | own.get("options", {})).items()
        for n in SEATS
    }


@given(
    shared=OPTIONS,
    modes=st.dictionaries(st.sampled_from(["long", "quick", "team"]), OPTIONS),
    dotted=st.booleans(),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    data=st.data(),
)
def test_a_tuned_option_changes_for_the_mode_and_players_that_were_played(
    shared, modes, dotted, end, encoding, data
):
    written = ["# café", 'kit = "draft"', "players = [2, 4]"]
    for table, options in {"options": shared, **{f"modes.{m}.options": o for m, o in modes.items()}}.items():
        header = [f"[{table}]"] if options else [f"[{table[:-8]}]"] if "." in table else []
        written += [*header, *lines(options, dotted)]
    text = end.join([*written, "[goals]", 'turns = "4..9"'])
    path = write_game({"cards.csv": "name\nA\n", "game.toml": text.encode(encoding)}) / "game.toml"
    mode, players = data.draw(st.sampled_from(list(modes) or [""])), data.draw(st.sampled_from(SEATS))
    key, project, expected = data.draw(st.sampled_from(list(KIT_DEFAULTS))), load("game"), values_in(path)
    is_table = isinstance((shared | modes.get(mode, {})).get(key), dict)
    expected |= {(mode, key, n): 11 for n in ([players] if is_table else SEATS)}

    write_changes(project, [for_players(project, parse_set(f"{key}=11"), mode, players)], mode)

    assert values_in(path) == expected
    after = path.read_bytes().decode(encoding)
    assert after.count("\r\n") in (0, after.count("\n")) and after.count("#") == text.count("#")
    assert len(set(text.splitlines()) - set(after.splitlines())) <= 1


@given(
    rows=st.lists(st.sampled_from(["HEADING", "", "2", "3x", "// note", "\n"]), min_size=1, max_size=6),
    counted=st.booleans(),
    data=st.data(),
)
def test_a_saved_count_changes_its_own_row_alone(rows, counted, data):
    def line(index, count):
        if count in ("HEADING", "// note", "\n"):
            return count.strip() and f"{count} {'ABCDEFG'[index]},," + "," * counted
        return f"Card {index},Draw {index}.,{index % 3}" + f",{count}" * counted

    before = ["name,text,cost" + ",count" * counted, *map(line, range(7), ["1", *rows])]
    shutil.rmtree("game", ignore_errors=True)
    path = write_game({"cards.csv": "\n".join(before)}) / "cards.csv"
    row = data.draw(st.sampled_from([n for n, each in enumerate(before) if each.startswith("Card")]))
    designkit.count("game", f"row {row + 1}: 17")
    after = path.read_text().split("\n")
    changed = [n for n, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
    assert changed == ([row] if counted else [0, row])
    assert [design.count for design in load("game").designs if design.row == row + 1] == [17]


def test_count_says_when_the_last_blank_count_turns_a_row_into_a_heading():
    Path("list.csv").write_text("name,count,text\nSPELLS,,\nOtter,,a\nHeron,2,b\n")
    result = designkit.count("list.csv", "Otter: 4")
    assert result["total"] == {"before": 4, "after": 6}
    assert "'SPELLS' is read as a heading" in result["warnings"][0]


def test_an_option_changed_in_every_mode_stays_on_its_shared_line():
    settings = "[options]\nn = { 1 = 5, 2 = 6 }\n[modes.solo]\nplayers = 1\n[modes.duel]\nplayers = 2\n"
    project = changed = load(write_game({"cards.csv": "name\nA\n", "game.toml": settings}))
    for mode, change in (("solo", "n.1=7"), ("duel", "n.2=8")):
        changed = apply_changes(changed, [parse_set(change)], mode)
    save_game(project, changed)
    assert Path("game/game.toml").read_text() == settings.replace("5", "7").replace("6", "8")


def test_an_option_tells_what_it_takes_and_refuses_the_rest():
    settings = 'kit = "draft"\n[options]\ntarget = 20  # points # to win\nmark = "#1"\nrate = 1.0\n'
    project = load(write_game({"cards.csv": "name\nA\n", "game.toml": settings}))
    assert describe_option(project, "passing").choices == ("left", "alternate", "open")
    assert describe_option(project, "keep_cards").choices == (True, False)
    assert [describe_option(project, key).help for key in ("target", "mark")] == ["points # to win", ""]
    for key, value in (("passing", "twin"), ("rounds", 2.5), ("rounds", 0), ("keep_cards", 1)):
        with pytest.raises(DesignError, match="cannot be"):
            write_changes(project, [Change("option", key, (value,))])
    with pytest.raises(DesignError, match="whole number"):
        check_option(project, "target", 2.5)
    check_option(project, "rate", 2.5)
    assert Path("game/game.toml").read_text() == settings


@given(kind=st.sampled_from(["option", "cell"]), text=st.text("a1.|'\" =[é-", min_size=1, max_size=6))
def test_text_in_a_change_comes_back_from_its_label(kind, text):
    change = Change(kind, "ties" if kind == "option" else "Otter.text", (text,))
    assert list(map(str, parse_set(change.label).values)) == [text]


def test_tune_writes_only_the_number_of_players_that_it_played():
    settings = 'kit = "draft"\n[options]\nhand_size = { 2 = 10, 3 = 9, 4 = 8 }  # by hand\nrounds = 1\n'
    write_game({"cards.csv": "name,count,points\nDaisy,60,1\nRose,60,2\n", "game.toml": settings})
    quick = {"bots": "random", "games": 60, "jobs": 1}
    designkit.tune("game", goal="turns=5.5..6.5", set="hand_size=6..8", write=True, **quick)
    assert Path("game/game.toml").read_text() == settings.replace("4 = 8", "4 = 6")
