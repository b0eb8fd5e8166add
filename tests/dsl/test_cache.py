"""Work that is kept between runs."""

import pytest

from riskctl.dsl.support import cache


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
