"""Time the cache, and count its files, as it grows to a million calls.

python benchmarks/speed/cache.py
"""

import sys
import tempfile
import time
import tracemalloc
from contextlib import closing
from pathlib import Path

from codelantern.store.cache import Cache

RUN = 10_000
LOOKUPS = 2_000
ANSWER = {"text": "x" * 200, "finish_reason": "stop", "prompt_tokens": 9, "completion_tokens": 9}


def store(root, first, last):
    """Store calls in runs of their own, and return the CPU seconds for each, with the merges."""
    start = time.process_time()
    for run in range(first, last, RUN):
        with closing(Cache(root)) as cache:
            for key in range(run, run + RUN):
                cache.put("calls", key, ANSWER)
    return (time.process_time() - start) / (last - first)


def look_up(root, keys):
    """Open the cache, and return the CPU seconds that it takes to read these keys."""
    start = time.process_time()
    cache = Cache(root)
    if not all(cache.get("calls", key) == ANSWER for key in keys):
        sys.exit("A call was lost.")
    return time.process_time() - start


def main():
    print("| Calls | Files | Storing one | Opening | Reading one | Memory to read |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        stored = 0
        for size in (10_000, 100_000, 1_000_000):
            storing = store(root, stored, size)
            stored = size
            keys = range(0, size, size // LOOKUPS)
            opening = look_up(root, [0])
            reading = (look_up(root, keys) - opening) / LOOKUPS
            tracemalloc.start()
            look_up(root, keys)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            files = sum(path.is_file() for path in root.rglob("*"))
            print(
                f"| {size:,} | {files} | {storing * 1e6:.0f} µs | {opening * 1e3:.0f} ms | "
                f"{reading * 1e6:.0f} µs | {peak / 2**20:.1f} MB |"
            )


if __name__ == "__main__":
    main()
