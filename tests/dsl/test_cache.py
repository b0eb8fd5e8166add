"""Work that is kept between runs."""

import os

import pytest

from riskctl.dsl.support import cache
from riskctl.dsl.support.files import replacing


@pytest.fixture(autouse=True)
def _a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)


def test_work_is_done_once_for_each_key():
    assert [cache.remembered(key, lambda n=n: n) for n, key in enumerate("aba")] == [0, 1, 0]


def test_an_entry_that_is_not_its_own_is_made_again(tmp_path):
    cache.remembered("a", lambda: "first")
    (first,) = tmp_path.iterdir()
    cache.remembered("b", lambda: "second")
    (second,) = set(tmp_path.iterdir()) - {first}
    first.write_bytes(second.read_bytes())
    assert cache.remembered("a", lambda: "again") == "again"


def test_the_folder_does_not_grow_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 3)
    for key in "abcde":
        cache.remembered(key, str)
    assert len(list(tmp_path.iterdir())) == 3


def test_the_oldest_entry_makes_room(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 1)
    cache.remembered("old", str)
    os.utime(next(tmp_path.iterdir()), (1, 1))
    cache.remembered("new", lambda: "kept")
    assert cache.remembered("new", lambda: "again") == "kept"


def test_a_read_only_cache_keeps_nothing(monkeypatch):
    monkeypatch.setattr(cache, "is_read_only", True)
    assert [cache.remembered("a", lambda n=n: n) for n in (1, 2)] == [1, 2]


def test_memory_keeps_the_values_that_were_used_last():
    recent = cache.Recent(2)
    assert [recent.get(key, make=lambda n=n: n) for n, key in enumerate("abacab")] == [0, 1, 0, 3, 0, 5]


def test_a_write_that_is_broken_off_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "entry"
    path.write_bytes(b"old")
    with pytest.raises(InterruptedError), replacing(path, b"new", durable=False):
        raise InterruptedError
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
