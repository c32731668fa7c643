import errno
import os
from pathlib import Path

import pytest

from designkit import DesignError
from designkit.project import safe_name, write_atomic


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        ("os.fsync", OSError(errno.ENOSPC, "full"), "the disk is full"),
        (
            "os.replace",
            OSError(errno.EACCES, "denied", "temporary", None, "cards.pdf"),
            "holds this file open",
        ),
        ("pathlib.Path.mkdir", OSError(errno.EROFS, "read-only"), "folder is read-only"),
    ],
)
def test_a_failed_write_says_why_and_leaves_the_old_file(monkeypatch, step, error, message):
    path = write_atomic(Path("output/cards.pdf"), b"old")

    def fail(*_, **__):
        raise error

    with monkeypatch.context() as patch, pytest.raises(DesignError, match=message):
        patch.setattr(step, fail)
        write_atomic(path, b"new")
    assert [(file.name, file.read_bytes()) for file in path.parent.iterdir()] == [("cards.pdf", b"old")]


def test_a_file_and_a_folder_cannot_take_each_others_place():
    write_atomic(Path("output/cards.pdf"), b"old")
    with pytest.raises(DesignError, match="This is a folder"):
        write_atomic(Path("output"), b"")
    with pytest.raises(DesignError, match="A file stands where"):
        write_atomic(Path("output/cards.pdf/a.png"), b"")


@pytest.mark.skipif(os.name == "nt", reason="links and modes differ there")
def test_a_link_and_a_mode_are_kept():
    write_atomic(Path("real.csv"), b"old").chmod(0o640)
    Path("link.csv").symlink_to("real.csv")
    write_atomic(Path("link.csv"), b"new")
    assert (Path("real.csv").read_bytes(), Path("real.csv").stat().st_mode & 0o777) == (b"new", 0o640)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../Otter?", "Otter"),
        ("Żółć 2", "Żółć-2"),
        ("..", "untitled"),
        ("CON", "CON_"),
        ("é" * 300, "é" * 60),
    ],
    ids=range(5),
)
def test_any_text_gives_a_name_that_every_system_takes(text, name):
    assert safe_name(text) == name
