"""Killed commands, read-only folders and full disks."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from commands import FOLDER, ITEMS, START, TOLD, begin, finish
from lab import cells, make_items, write_csv

BEGIN = [*START, "--oracle", "or", "--prior", "risk"]
KILL = """
import itertools, os, lgt.cli
calls, replace = itertools.count(1), os.replace
def dying(*paths):
    next(calls) == {0} and os.kill(os.getpid(), 9)
    replace(*paths)
    next(calls) == {0} and os.kill(os.getpid(), 9)
os.replace = dying
lgt.cli.main()
"""


def failing(code):
    def fail(*args, **options):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize("moment", [1, 2, 3, 4])  # before and after each of the two renames
def test_a_killed_start_can_be_given_again(lgt, moment):
    make_items(ITEMS)
    assert subprocess.run([sys.executable, "-c", KILL.format(moment), *BEGIN]).returncode == -9
    lgt(*BEGIN)
    assert {file.name for file in FOLDER.iterdir()} == {".lock", "items.json", "session.json"}
    assert "60 items" in lgt("status", FOLDER)


def test_start_replaces_neither_another_session_nor_a_file_of_the_users(lgt):
    make_items(ITEMS)
    lgt(*BEGIN)
    lgt(*BEGIN, "--seed", 1, refused="already holds a session")
    (FOLDER / "session.json").unlink()
    (FOLDER / "items.json").write_text('{"mine": 1}')
    lgt(*BEGIN, refused="not an empty folder")


@pytest.mark.parametrize("code", [errno.EACCES, errno.EROFS])
def test_a_folder_that_cannot_be_locked_is_read_and_never_changed(lgt, monkeypatch, code):
    truth, rows = begin(lgt)
    monkeypatch.setattr(FileLock, "acquire", failing(code))
    assert "Labels proved: 0 of 60" in lgt("status", FOLDER)
    assert "round-1.xlsx" in lgt("ask", FOLDER)
    assert "cannot note this export" in lgt("labels", FOLDER, "--out", "out.xlsx")
    assert [row[0] for row in cells("out.xlsx")[1:]] == list(truth)
    lgt("tell", FOLDER, write_csv(TOLD, rows), refused=os.strerror(code))


def test_a_full_disk_is_one_line_and_loses_nothing(lgt, monkeypatch):
    def first_on_a_full_disk(name, *args):
        if not (name == "ask" and "Done" in lgt("status", FOLDER)):
            with monkeypatch.context() as patch:
                patch.setattr(os, "fsync", failing(errno.ENOSPC))
                assert str(FOLDER) in lgt(name, *args, refused="No space left")
            assert not list(Path().rglob("*.part"))
        return lgt(name, *args)

    truth = make_items(ITEMS)
    first_on_a_full_disk(*BEGIN, "--max-rounds", 2)
    finish(first_on_a_full_disk, truth)
    first_on_a_full_disk("undo", FOLDER)
