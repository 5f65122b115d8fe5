import shutil
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from codelantern.store.cache import Cache
from codelantern.store.locks import locked

VALUES = st.recursive(
    st.text(max_size=5) | st.integers() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


@given(key=VALUES, value=VALUES)
def test_values_come_back(tmp_path_factory, key, value):
    cache = Cache(tmp_path_factory.mktemp("cache"))
    cache.put("space", key, value)
    assert cache.get("space", key) == value
    assert cache.get("space", [key]) is None and cache.get("other", key) is None


def test_a_damaged_entry_is_a_miss(tmp_path):
    cache = Cache(tmp_path)
    cache.put("space", "key", {"a": 1})
    [journal] = tmp_path.rglob("*.journal")
    journal.write_bytes(journal.read_bytes().replace(b'"a":1', b'"a":2'))
    assert cache.get("space", "key") is None


def test_an_interrupted_build_keeps_only_its_scratch(tmp_path):
    def build(folder, scratch):
        if not (scratch / "checkpoint").exists():
            (scratch / "checkpoint").touch()
            (folder / "half").touch()
            raise KeyboardInterrupt
        (folder / "whole").touch()

    with pytest.raises(KeyboardInterrupt):
        Cache(tmp_path).folder("space", "key", build)
    assert [file.name for file in Cache(tmp_path).folder("space", "key", build).iterdir()] == [
        "whole"
    ]


def test_threads_build_a_folder_once(tmp_path):
    built = []

    def build(folder, scratch):
        time.sleep(0.05)
        built.append(folder)

    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: Cache(tmp_path).folder("space", "key", build), range(4)))
    assert len(folders) == len(built) == 1


def test_threads_hold_different_names_at_once_and_each_is_shut_to_other_processes(tmp_path):
    def is_free(name):
        offset = zlib.crc32(name.encode()) >> 1
        code = f"import fcntl as f; f.lockf(open('lock', 'a'), f.LOCK_EX | f.LOCK_NB, 1, {offset})"
        return not subprocess.run([sys.executable, "-c", code], capture_output=True).returncode

    def other():
        with locked(tmp_path / "lock", ["b"]):
            return is_free("b")

    with ThreadPoolExecutor(1) as pool, locked(tmp_path / "lock", ["a"]):
        assert pool.submit(other).result(60) is False
        assert is_free("b") and not is_free("a")
    assert is_free("a")


@dataclass
class Answer:
    text: str
    tokens: int = 0


@pytest.mark.parametrize("damage", [None, [1], {}, {"text": 3}, "text"])
def test_a_value_of_the_wrong_shape_is_absent(tmp_path, damage):
    cache = Cache(tmp_path)
    cache.put("calls", 1, {"text": "a\udc80"})
    assert cache.get("calls", 1, Answer) == Answer("a\udc80")
    cache.put("calls", 1, damage)
    assert cache.get("calls", 1, Answer) is None


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "vectors.npy"])
@pytest.mark.parametrize("keep", [None, 0, 5, -3])
def test_a_folder_with_a_missing_or_cut_file_is_built_again(tmp_path, has_manifest, name, keep):
    builds = []

    def build(folder, scratch):
        builds.append(folder)
        save_file({"weight": np.ones(9)}, folder / "model.safetensors", {"format": "np"})
        np.save(folder / "vectors.npy", np.ones(9))
        (folder / "config.json").write_text('{"layers": 2}')

    def fetch():
        files = () if has_manifest else ("*.safetensors", "config.json", "vectors.npy")
        return Cache(tmp_path).folder("models", 1, build, files)

    file = fetch() / name
    whole = file.read_bytes()
    if not has_manifest:
        shutil.rmtree(tmp_path / "v1" / ".manifests")
    file.with_name("added.txt").touch()
    fetch()
    assert len(builds) == 1
    file.unlink()
    if keep is not None:
        file.write_bytes(whole[:keep])
    assert (fetch() / name).read_bytes() == whole
    assert len(builds) == 2
