"""The cache's values under many jobs, kills, damage and a full disk, and those of release 0.1.0."""

import copy
import errno
import json
import os
import resource
import shutil
import signal
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codelantern.errors import storage_fault
from codelantern.store import values
from codelantern.store.cache import Cache
from codelantern.store.files import digest

ROOT = Path("cache")


@pytest.fixture
def small(monkeypatch):
    """Have a few values fill a journal, so that merges happen all the time."""
    monkeypatch.setattr(values, "_JOURNAL_RECORDS", 5)
    monkeypatch.setattr(values, "_SMALL_PACK", 0)
    monkeypatch.setattr(values, "_MIGRATION_BYTES", 1000)


def files():
    return [path for path in (ROOT / "v1/calls").rglob("[!.]*") if path.is_file()]


def store(keys):
    with closing(Cache(ROOT)) as cache:
        for key in keys:
            cache.put("calls", key, {"text": str(key)})


def missing(keys, cache=None):
    cache = cache or Cache(ROOT)
    return [key for key in keys if cache.get("calls", key) != {"text": str(key)}]


def store_as_released(keys):
    for key in keys:
        name = digest(key)
        file = ROOT / "v1/calls" / name[:2] / f"{name[2:]}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({"text": str(key)}, indent=1))


def fork(work):
    """Start `work` in a process of its own, and return a function that awaits its exit status."""
    if not (process := os.fork()):
        status = 1
        try:
            work()
            status = 0
        finally:
            os._exit(status)
    return lambda: os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])


def killed_at(step, work):
    """Run `work`, kill it before its `step`th change to the disk, and return whether it died."""
    steps = count()

    def fatal(function):
        def call(*arguments, **options):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*arguments, **options)

        return call

    def run():
        for name in ("open", "fsync", "replace", "unlink", "rmdir"):
            setattr(os, name, fatal(getattr(os, name)))
        work()

    status = fork(run)()
    assert status in (0, -signal.SIGKILL)
    return bool(status)


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 15), st.text() | st.none()), max_size=60)
)
def test_writers_that_take_turns_act_as_one_dictionary(tmp_path_factory, steps):
    root = tmp_path_factory.mktemp("cache")
    caches = [Cache(root) for _ in range(3)]
    expected = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(values, "_JOURNAL_RECORDS", 3)
        patch.setattr(values, "_SMALL_PACK", 0)
        patch.setattr("codelantern.store.packs._BUCKET_BYTES", 150)
        for writer, key, value in steps:
            cache = caches[writer]
            with cache.lock("calls", [key]):
                assert cache.get("calls", key) == expected.get(key)
                if value is None:
                    cache.close()
                else:
                    cache.put("calls", key, value)
                    expected[key] = value
    assert {key: Cache(root).get("calls", key) for key in expected} == expected


def test_a_large_cache_is_a_few_files_and_opens_without_being_read():
    store(range(20_000))
    assert len(files()) <= 4
    tracemalloc.start()
    assert not missing(range(0, 20_000, 50))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000 < sum(file.stat().st_size for file in files())


def test_many_runs_leave_few_files_also_if_none_ends_in_order():
    for run in range(30):
        store([run])
    for run in range(30, 60):
        assert fork(lambda run=run: Cache(ROOT).put("calls", run, {"text": str(run)}))() == 0
    assert len(files()) <= 10 and not missing(range(60))


def test_parallel_jobs_compute_each_value_once_while_they_merge(small):
    def job(number):
        with closing(Cache(ROOT)) as cache:
            for key in sorted(range(150), key=lambda key: digest([number % 2, key])):
                with cache.lock("calls", [key]):
                    if cache.get("calls", key) is None:
                        Path(f"paid{key}").touch(exist_ok=False)
                        cache.put("calls", key, {"text": str(key)})

    jobs = [fork(lambda number=number: job(number)) for number in range(4)]
    assert [wait() for wait in jobs] == [0] * 4
    assert not missing(range(150)) and len(files()) < 16


def test_threads_forks_and_copies_share_a_cache(small):
    cache = Cache(ROOT)

    def put(key, cache=cache):
        cache.put("calls", key, {"text": str(key)})
        assert not missing([key], cache)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(put, range(41)))
    journals = set(ROOT.rglob("*.journal"))
    assert fork(lambda: put(41))() == 0
    assert len(set(ROOT.rglob("*.journal")) - journals) == 1  # no file has two writers
    put(42, copy.deepcopy(cache))
    assert not missing(range(43))


def test_a_fork_gets_a_lock_once_its_parent_lets_go():
    cache = Cache(ROOT)

    def child():
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(20)
        with cache.lock("calls", [0]):
            assert not missing([0], cache)

    with cache.lock("calls", [0]):
        wait = fork(child)
        cache.put("calls", 0, {"text": "0"})
    assert wait() == 0


def test_a_value_replaces_one_from_a_machine_whose_clock_is_ahead(small):
    with pytest.MonkeyPatch.context() as patch, closing(Cache(ROOT)) as ahead:
        patch.setattr(time, "time_ns", lambda now=time.time_ns: now() + 10**13)
        ahead.put("calls", 0, "of the wrong shape")
    store([0])
    assert not missing([0])
    store(range(1, 6))
    assert not missing(range(6))


def test_a_job_whose_locks_others_do_not_see_loses_nothing_to_their_merge(small, monkeypatch):
    def write_meanwhile(*arguments, write_pack=values.write_pack):
        writer.put("calls", 1, {"text": "1"})
        write_pack(*arguments)

    writer = Cache(ROOT)
    writer.put("calls", 0, {"text": "0"})
    monkeypatch.setattr(values, "locked", lambda *arguments, **options: nullcontext())
    monkeypatch.setattr(values, "write_pack", write_meanwhile)
    store(range(2, 7))
    assert not missing(range(7))


def test_a_kill_at_any_step_loses_no_value_that_was_stored(small):
    def work():
        cache = Cache(ROOT)
        for key in range(12):
            cache.put("calls", key, {"text": str(key)})
            Path("stored").write_text(str(key + 1))

    for step in count():
        shutil.rmtree(ROOT, ignore_errors=True)
        Path("stored").write_text("0")
        died = killed_at(step, work)
        stored = range(int(Path("stored").read_text()))
        assert not missing(stored)
        store(range(100, 105))
        assert not missing([*stored, *range(100, 105)]) and not list(
            ROOT.glob("*/calls/*/*.partial")
        )
        if not died:
            break
    assert step > 20


def test_a_full_disk_stops_a_write_in_plain_words_and_costs_nothing_else():
    cache = Cache(ROOT)
    cache.put("calls", 0, {"text": "0"})
    with room_for(150), pytest.raises(OSError) as caught:
        cache.put("calls", 1, {"text": "1"})
    assert storage_fault(caught.value).startswith("Cannot write cache/v1/calls/")
    cache.put("calls", 2, {"text": "2"})
    assert missing(range(3), cache) == missing(range(3)) == [1]


def test_a_merge_without_room_is_left_for_later(small):
    with room_for(700):
        store(range(30))
    assert not missing(range(30)) and len(list(ROOT.rglob("*.journal"))) > 2
    store(range(30, 35))
    assert not missing(range(35)) and not list(ROOT.rglob("*.journal"))


@given(
    st.sampled_from(["pack", "journal"]), st.integers(0, 3000), st.none() | st.binary(max_size=9)
)
def test_damage_never_gives_a_wrong_value_and_is_mended(tmp_path_factory, suffix, place, noise):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("damage"))
        patch.setattr(values, "_JOURNAL_RECORDS", 20)
        store(range(30))
        [file] = ROOT.rglob(f"*.{suffix}")
        data = file.read_bytes()
        place %= len(data)
        file.write_bytes(data[:place] + (noise + data[place + len(noise) :] if noise else b""))
        lost = missing(range(30))
        assert [Cache(ROOT).get("calls", key) for key in lost] == [None] * len(lost)
        store([*lost, *range(30, 50)])
        assert not missing(range(50))


def test_a_pack_that_nfs_calls_stale_is_looked_for_again(small, monkeypatch):
    def stale_once(*arguments):
        monkeypatch.setattr(os, "pread", pread)
        raise OSError(errno.ESTALE, "Stale file handle")

    pread = os.pread
    monkeypatch.setattr(values, "_LOOKING", 1e-12)
    store(range(5))
    assert not missing([0], reader := Cache(ROOT))
    store(range(5, 10))
    monkeypatch.setattr(os, "pread", stale_once)
    assert not missing(range(10), reader)


def test_a_cache_that_is_emptied_under_a_job_fills_again():
    cache = Cache(ROOT)
    cache.put("calls", 0, {"text": "0"})
    shutil.rmtree(ROOT)
    cache.put("calls", 1, {"text": "1"})
    assert missing(range(2), cache) == missing(range(2)) == [0]


def test_released_values_are_read_where_they_lie_and_then_packed(small):
    store_as_released(range(60))
    (damaged := next(ROOT.rglob(f"{digest(0)[2:]}.json"))).write_text('{"te')
    damaged.with_name(".half.partial").touch()
    before = files()
    assert missing(range(60), reader := Cache(ROOT)) == [0] and files() == before
    Cache(ROOT).put("calls", 1, "newer")
    Cache(ROOT).migrate()
    assert [path.name for path in (ROOT / "v1/calls").iterdir()] == ["values-v2"]
    assert missing(range(60)) == missing(range(60), reader) == [0, 1]
    assert Cache(ROOT).get("calls", 1) == "newer" and len(files()) < 6


@pytest.mark.parametrize("fault", [errno.EROFS, errno.EACCES, errno.ENOSPC])
def test_a_released_cache_that_cannot_be_written_is_still_read(fault, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(fault, os.strerror(fault))

    store_as_released(range(20))
    cache = Cache(ROOT)
    before = files()
    monkeypatch.setattr(os, "fsync" if fault == errno.ENOSPC else "mkdir", refuse)
    cache.migrate()
    assert not missing(range(20), cache) and files() == before


def test_a_migration_that_is_killed_at_any_step_is_finished_by_the_next(small):
    for step in count():
        shutil.rmtree(ROOT, ignore_errors=True)
        store_as_released(range(12))
        died = killed_at(step, Cache(ROOT).migrate)
        assert not missing(range(12))
        Cache(ROOT).migrate()
        assert not missing(range(12)) and {file.suffix for file in files()} == {".pack"}
        if not died:
            break
    assert step > 24


def test_jobs_that_migrate_at_once_each_see_every_value(small):
    def job():
        cache = Cache(ROOT)
        cache.migrate()
        assert not missing(range(400), cache)

    store_as_released(range(400))
    jobs = [fork(job) for _ in range(3)]
    assert [wait() for wait in jobs] == [0] * 3
    assert {file.suffix for file in files()} == {".pack"}
