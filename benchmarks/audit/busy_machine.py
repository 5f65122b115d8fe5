"""The audit alone, and beside two processes that never sleep. Run it on an idle machine.

    python benchmarks/audit/busy_machine.py study.exposure=4
    python benchmarks/audit/busy_machine.py --way python --before OLD/.venv/bin/python

Arguments are further overrides for `experiment=audit`. Each run has an empty cache. `--way python`
imports torch first and then calls `codelantern.run`. `--before` also times another installation,
alone. The busy processes are started here, since Linux shares the CPU by session.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

WAYS = {
    "command": ["-m", "codelantern"],
    "python": ["-c", "import sys, torch, codelantern; codelantern.run('audit', sys.argv[2:])"],
}


def audit(python, options, busy=0):
    """Return the seconds that a run takes, and its records."""
    unset = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        for _ in range(busy):
            process = stack.enter_context(subprocess.Popen([python, "-c", "while True: pass"]))
            stack.callback(process.kill)
        overrides = ["experiment=audit", "run_dir=run", "cache_dir=cache", *options.overrides]
        command = [python, *WAYS[options.way], *overrides]
        start = time.perf_counter()
        ended = subprocess.run(command, cwd=folder, env=unset, capture_output=True, text=True)
        if ended.returncode:
            sys.exit(ended.stderr)
        return time.perf_counter() - start, Path(folder, "run/records.jsonl").read_bytes()


def main(options):
    alone, records = audit(sys.executable, options)
    print(f"alone: {alone:.1f} s", flush=True)
    beside, busy_records = audit(sys.executable, options, options.busy)
    print(f"beside busy processes: {beside:.1f} s, {beside / alone:.2f} times as long")
    print(f"the same records: {records == busy_records}", flush=True)
    if options.before:
        before, _ = audit(options.before, options)
        print(f"before, alone: {before:.1f} s; now takes {alone / before:.2f} of that")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("--way", choices=WAYS, default="command")
    parser.add_argument("--busy", type=int, default=2)
    parser.add_argument("--before", type=os.path.abspath, help="another installation's Python")
    main(parser.parse_args())
