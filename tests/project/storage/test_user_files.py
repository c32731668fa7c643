import errno
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from workbench import write_game

import designkit
from designkit import DesignError

LIST = "name,count\nCat,10\nDog,1\n"


@pytest.fixture
def cards():
    return write_game({"cards.csv": LIST}) / "cards.csv"


def test_of_two_edits_at_once_none_is_lost_unsaid(cards, monkeypatch):
    both, replace = threading.Barrier(2, timeout=0.3), os.replace

    def at_the_same_moment(*paths):
        with suppress(threading.BrokenBarrierError):
            both.wait()
        replace(*paths)

    monkeypatch.setattr(os, "replace", at_the_same_moment)
    with ThreadPoolExecutor() as pool:
        edits = {name: pool.submit(designkit.count, "game", f"{name}: 7") for name in ("Cat", "Dog")}
    saved = {name for name, edit in edits.items() if not edit.exception()}
    assert saved
    assert saved == {name for name in edits if f"{name},7" in cards.read_text()}
    assert all("has changed since" in str(edits[name].exception()) for name in edits.keys() - saved)


def test_a_hard_link_is_kept(cards):
    Path("twin.csv").hardlink_to(cards)
    designkit.count("game", "Cat: 2")
    assert Path("twin.csv").read_text() == LIST.replace("10", "2")
    assert cards.samefile("twin.csv")


def test_a_hard_linked_list_is_put_back_when_the_disk_fills(cards, monkeypatch):
    Path("twin.csv").hardlink_to(cards)
    failures = [None, OSError(errno.ENOSPC, "full")]

    def fsync(_):
        if failures and (error := failures.pop(0)):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(DesignError, match="disk is full"):
        designkit.count("game", "Cat: 2")
    assert cards.read_text() == LIST


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize("may_chown", [True, False])
def test_the_owner_and_the_mode_are_kept(cards, monkeypatch, may_chown):
    os.chown(cards, 1234, 4321)
    cards.chmod(0o664)

    def refuse(*_):
        raise PermissionError

    if not may_chown:
        monkeypatch.setattr(os, "chown", refuse)
    designkit.count("game", "Cat: 2")
    status = cards.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 4321, 0o664)
    assert "Cat,2" in cards.read_text()


def test_an_edit_needs_no_cache_and_leaves_no_other_file(cards, monkeypatch):
    monkeypatch.setenv("DESIGNKIT_CACHE", str(cards / "impossible"))
    designkit.count("game", "Cat: 2")
    assert list(cards.parent.iterdir()) == [cards]
