"""The write guard, through its own functions. `tests/commands/test_overwriting.py` tries the commands."""

import errno
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from workbench import write_game

import designkit
from designkit import DesignError
from designkit.project import load, write_output, write_outputs

OUT = Path("out")


@pytest.fixture
def game():
    return load(write_game({"cards.csv": "name\nCat\nDog\n"}))


@pytest.fixture
def other():
    return load(write_game({"cards.csv": "name\nOwl\nElk\n"}, "other"))


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr("time.sleep", seconds.append)
    return seconds


def export(game, files, folder=OUT, **how):
    contents = ((name, text.encode()) for name, text in files.items())
    return write_outputs(game, folder, contents, **{"export": "images"} | how)


def files_in(folder=OUT):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".designkit.json")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def lock(monkeypatch, name, times):
    """As on Windows, where a file that another program has open cannot be replaced."""
    rename, left = os.replace, [times]

    def locked(source, target):
        if Path(target).name == name and left[0]:
            left[0] -= 1
            raise PermissionError(errno.EACCES, "denied", str(source), None, str(target))
        rename(source, target)

    monkeypatch.setattr(os, "replace", locked)


def test_a_file_that_is_locked_for_a_moment_is_waited_for(game, monkeypatch):
    export(game, {"a": "old"})
    lock(monkeypatch, "a", times=5)
    export(game, {"a": "new"})
    assert files_in() == {"a": "new"}


def test_a_file_that_stays_locked_leaves_all_as_it_was(game, monkeypatch, waits):
    export(game, before := {"a": "old a", "c": "old c", "stale": "old"})
    with monkeypatch.context() as patch, pytest.raises(DesignError, match="holds this file open"):
        lock(patch, "c", times=99)
        export(game, {"a": "new a", "b": "new b", "c": "new c"})
    assert files_in() == before
    assert 0.9 < sum(waits) < 2
    export(game, after := {"a": "newer a", "c": "newer c"})
    assert files_in() == after


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        ("os.fsync", OSError(errno.ENOSPC, "full"), "the disk is full"),
        ("pathlib.Path.mkdir", OSError(errno.EROFS, "read-only"), "folder is read-only"),
    ],
)
def test_a_failed_write_says_why_and_leaves_the_old_file(game, monkeypatch, step, error, message):
    export(game, {"a": "old"})

    def fail(*_, **__):
        raise error

    with monkeypatch.context() as patch, pytest.raises(DesignError, match=message):
        patch.setattr(step, fail)
        write_output(game, OUT / "a", b"new")
    assert files_in() == {"a": "old"}


def test_a_file_and_a_folder_cannot_take_each_others_place(game):
    export(game, {"a": "old"})
    with pytest.raises(DesignError, match="This is a folder"):
        write_output(game, OUT, b"")
    with pytest.raises(DesignError, match="A file stands where"):
        write_output(game, OUT / "a/b.png", b"")


def test_one_refusal_stops_all_and_leaves_no_trace(game):
    write_game({"b": "mine"}, OUT)
    with pytest.raises(DesignError, match="did not make it"):
        export(game, {"backs/a": "new", "b": "new"})
    assert [(path.name, path.read_text()) for path in OUT.iterdir()] == [("b", "mine")]


def test_a_file_that_appears_while_the_others_are_made_stays(game):
    def slowly():
        yield "a", b"new"
        write_game({"a": "mine"}, OUT)

    with pytest.raises(DesignError, match="did not make it"):
        write_outputs(game, OUT, slowly())
    assert files_in() == {"a": "mine"}


def test_an_output_that_the_designer_has_changed_is_neither_replaced_nor_removed(game):
    export(game, {"a": "1", "b": "2"})
    (OUT / "a").write_text("retouched")
    with pytest.raises(DesignError, match="changed since designkit made it"):
        export(game, {"a": "3"})
    export(game, {"c": "4"})
    assert files_in() == {"a": "retouched", "c": "4"}


def test_only_a_whole_export_of_the_same_game_and_kind_removes_files(game, other):
    export(game, {"deck/a": "1", "shared": "same"})
    export(other, {"b": "2", "shared": "same"})
    export(game, {"sheet": "3"}, export="tts")
    export(game, {"c": "4"}, partial=True)
    assert files_in().keys() == {"deck/a", "shared", "b", "sheet", "c"}
    export(game, {"d": "5"})
    assert files_in().keys() == {"shared", "b", "sheet", "d"}
    assert not (OUT / "deck").exists()


def test_an_export_that_the_game_now_reads_stays(game):
    export(game, {"a": "1"})
    with pytest.raises(DesignError, match="the game's own files"):
        export(game, {"a": "2"}, sources=[OUT / "a"])
    export(game, {"b": "2"}, sources=[OUT / "a"])
    assert files_in() == {"a": "1", "b": "2"}


def test_two_games_of_one_name_are_told_apart_but_share_their_usual_folder():
    one, two = (load(write_game({"cards.csv": "name\nA\n"}, name) / "cards.csv") for name in ("one", "two"))
    export(one, {"a": "1"})
    with pytest.raises(DesignError, match=r"another game, one\.\n"):
        export(two, {"a": "2"})
    export(one, {"a": "1", "b": "1b"}, usual := Path("output/cards/png"))
    export(two, {"a": "2"}, usual)
    assert files_in(usual) == {"a": "2", "b": "1b"}


@pytest.mark.parametrize("named", ["{}/pond", "{}/pond/pond.csv"])
def test_two_games_of_one_name_keep_their_own_sheets_and_print_records(named):
    games = {"one": "name\nOtter\n", "two": "name\nPike\nHeron\n"}
    for home, cards in games.items():
        write_game({"pond.csv": cards}, f"{home}/pond")
        designkit.print(named.format(home))
    assert len(list(Path("output").glob("*/cards.pdf"))) == 2
    assert Path("output/pond/cards.pdf").exists()
    for home in games:
        assert designkit.print(named.format(home), changed=True)["cards"] == 0


def test_a_game_made_from_a_list_goes_on_with_that_lists_folder_and_print_record():
    write_game({"pond.csv": "name\nOtter\nPike\n"}, ".")
    designkit.print("pond.csv")
    write_game({"cards.csv": "name\nOtter\nPike\nHeron\n", "game.toml": ""}, "cards/pond")
    assert designkit.print("pond", changed=True)["cards"] == 1
    assert [folder.name for folder in Path("output").iterdir()] == ["pond"]


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_outputs_are_still_known_after_a_move_and_with_an_empty_cache(move, monkeypatch, tmp_path):
    export(load(write_game({"cards.csv": "name\nA\n"}, "old/game")), {"a": "1", "b": "2"}, Path("old/out"))
    move("old", "new")
    monkeypatch.setenv("DESIGNKIT_CACHE", str(tmp_path / "empty"))
    export(load("new/game"), {"a": "3"}, Path("new/out"))
    assert files_in(Path("new/out")) == {"a": "3"}


def test_the_game_alone_may_move(game):
    export(game, {"a": "1"})
    export(load(shutil.move("game", write_game({"x": ""}, "elsewhere"))), {"a": "2"})
    assert files_in() == {"a": "2"}


@pytest.mark.skipif(os.name == "nt", reason="links and modes differ there")
def test_a_link_to_an_output_and_its_mode_are_kept(game):
    write_output(game, Path("real.pdf"), b"old").chmod(0o640)
    Path("link.pdf").symlink_to("real.pdf")
    write_output(game, Path("link.pdf"), b"new")
    assert (Path("real.pdf").read_bytes(), Path("real.pdf").stat().st_mode & 0o777) == (b"new", 0o640)


@pytest.mark.skipif(os.name == "nt", reason="links differ there")
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_link_in_an_outputs_place_does_not_lead_to_the_designers_file(game, link):
    export(game, {"a": "1"}, usual := Path("output/game"))
    notes = write_game({"notes.txt": "mine"}) / "notes.txt"
    for name in ("a", ".designkit.json"):
        (usual / name).unlink()
        link(usual / name, notes)
    with pytest.raises(DesignError, match="did not make it"):
        export(game, {"a": "2"}, usual)
    export(game, {"b": "2"}, usual)
    assert notes.read_text() == "mine"


@pytest.fixture
def disk_that_ignores_case(monkeypatch):
    """As on Windows and macOS: any spelling of a name reaches the file, which keeps its first spelling."""

    def spelled(path):
        if isinstance(path, int) or (found := Path(os.fsdecode(path))).parent.name != OUT.name:
            return path
        names = {name.casefold(): name for name in os.listdir(found.parent)}  # noqa: PTH208
        return found.with_name(names.get(found.name.casefold(), found.name))

    def patch(owner, name, paths=1):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: real(*map(spelled, a[:paths]), *a[paths:], **k))

    OUT.mkdir()
    for name in ("stat", "lstat", "unlink", "access", "chmod"):
        patch(os, name)
    patch(os, "replace", 2)
    patch(Path, "open")


@pytest.mark.usefixtures("disk_that_ignores_case")
def test_on_a_disk_that_ignores_case(game):
    (OUT / "owl.png").write_text("mine")
    with pytest.raises(DesignError, match="did not make it"):
        export(game, {"Owl.png": "1"})
    export(game, {"Cat.png": "1"})
    export(game, {"CAT.png": "2"})
    assert files_in() == {"owl.png": "mine", "Cat.png": "2"}
    export(game, {"Dog.png": "3"})
    assert files_in() == {"owl.png": "mine", "Dog.png": "3"}


def test_a_manifest_cannot_have_files_removed_outside_its_folder(game):
    export(game, {"a": "same"})
    Path("precious").write_text("same")
    manifest = OUT / ".designkit.json"
    manifest.write_text(manifest.read_text().replace('"a"', '"../precious"'))
    export(game, {"b": "2"})
    assert Path("precious").exists()


@pytest.mark.parametrize("text", ["", "[]", '{"files": 3}', '{"files": [{"name": 1}]}', '{"version": "x"}'])
def test_a_damaged_manifest_allows_nothing(game, text):
    export(game, {"a": "1"})
    (OUT / ".designkit.json").write_text(text)
    with pytest.raises(DesignError, match="did not make it"):
        export(game, {"a": "2"})


def test_a_manifest_from_a_later_release_is_refused_and_kept(game):
    write_game({".designkit.json": json.dumps({"version": 2})}, OUT)
    with pytest.raises(DesignError, match=r"(?s)later release.*Update designkit"):
        export(game, {"a": "1"})
    assert json.loads((OUT / ".designkit.json").read_text()) == {"version": 2}


def test_the_next_write_removes_what_a_killed_export_left_but_not_what_a_running_one_has(game):
    script = """
import sys
from pathlib import Path
from designkit.project import load, write_outputs
def files():
    yield from ((f"deep/{n}.png", b"x") for n in range(3))
    print(flush=True)
    sys.stdin.read()
write_outputs(load("game"), Path("first"), files())
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as slow:
        slow.stdout.readline()
        export(game, {"a": "1"})
        assert len(list(Path().glob(".designkit-*.tmp"))) == 3
        slow.kill()
    export(game, {"a": "2"})
    assert list(Path().rglob(".designkit-*")) == []


def test_an_output_is_one_games_whether_its_list_or_its_folder_named_it():
    folder = write_game({"deck.csv": "name\nA\n"})
    export(load(folder / "deck.csv"), {"a": "1"})
    write_game({"game.toml": ""})
    export(load(folder / "deck.csv"), {"a": "2"})
    export(load(folder), {"a": "3"})
    assert files_in() == {"a": "3"}


def test_outputs_under_a_name_without_its_marks_stay_with_their_own_game():
    mile, goods = (write_game({"cards.csv": "name\nA\n"}, name) for name in ("मील", "माल"))
    write_output(replace(load(mile), name="म-ल"), Path("output/म-ल/cards.pdf"), b"old")
    assert (load(mile).name, load(goods).name) == ("म-ल", "माल")
