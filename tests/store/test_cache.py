import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from exhibit.store.cache import Cache, fingerprint


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("EXHIBIT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "cache.sqlite"


def run(answer, keys=(1,), **options):
    with closing(Cache(**options)) as cache:
        return [cache.remember((key,), lambda: answer) for key in keys]


def test_a_second_run_computes_nothing():
    assert run("first") + run("second", keys=(1, 2)) == ["first", "first", "second"]


def test_results_do_not_outlive_the_code(monkeypatch):
    run("old")
    monkeypatch.setattr("exhibit.store.cache.code_version", lambda *packages: "next")
    assert run("new") == ["new"]


def test_a_failure_is_not_remembered():
    with closing(Cache()) as cache:
        with pytest.raises(ZeroDivisionError):
            cache.remember((1,), lambda: 1 / 0)
        assert cache.remember((1,), lambda: 0) == 0
        assert cache.remember((1,), lambda: 2) == 0


@pytest.mark.parametrize("kept", [0, 4096])
def test_a_damaged_cache_mends_itself(file, kept):
    run("lost")
    data = file.read_bytes()
    file.write_bytes(data[:kept] + b"\xff" * (len(data) - kept))
    assert run("again") == ["again"]
    assert run("kept") == run("later")


def test_a_cache_that_cannot_be_written_only_costs_time(file):
    file.parent.write_text("a file is in the way")
    assert run("one") + run("two") == ["one", "two"]


def test_the_oldest_results_make_room(file):
    for key in range(40):
        run(bytes(50_000), keys=[key], limit=300_000)
    assert file.stat().st_size < 500_000
    assert run(None, keys=[0, 39]) == [None, bytes(50_000)]


def test_threads_share_it():
    with closing(Cache()) as cache, ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda n: cache.remember((n % 50,), lambda: [n % 50] * 50_000), range(200))
        assert [each[0] for each in found] == [n % 50 for n in range(200)]


def test_keys_may_hold_names_that_are_not_text():
    keys = [os.fsdecode(b"\xe9"), os.fsdecode(b"\xe8")]
    assert run(1, keys[:1]) + run(2, keys) == [1, 1, 2]


def test_equal_values_have_one_fingerprint():
    array = np.arange(3.0)
    assert fingerprint([array, array]) == fingerprint([array, array.copy()])
    assert fingerprint(array) != fingerprint(array + 1)
