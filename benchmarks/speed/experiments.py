"""Time every experiment at a small size, a usual one and ten times that, and print a table.

    python benchmarks/speed/experiments.py DATA [EXPERIMENT ...]

DATA holds humaneval/HumanEval.jsonl.gz, humanevalpack/python.jsonl.gz, mbpp/mbpp.jsonl and
mqr/dev.tsv, as published. `workloads.py` says what each experiment gets.

Each run is a new process with one thread and an empty cache, started as the command or as a script
that calls `codelantern.run`. CPU time is user and system time, with that of the processes it
waited for. Memory is the peak of the largest process. Files are those in the run folder and the
cache. The exit status is 1 if ten times the input takes over 12 times the CPU time or twice the
memory.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from workloads import PLUGINS, WORKLOADS

MOST_TIME = 12
MOST_MEMORY = 2
SIZES = ("small", "usual", "tenfold")
WAYS = ("command", "python")
SCRIPT = "import sys, codelantern; codelantern.run(sys.argv[1], sys.argv[2:], plugins={!r})"


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    megabytes: float
    files: int
    records: int

    def __str__(self):
        return f"{self.cpu_seconds:.1f} s, {self.megabytes:,.0f} MB, {self.files:,}"


def measure(python, way, name, overrides, folder):
    """Run an experiment in a new `folder`, and return what it took."""
    folder.mkdir()
    words = [*overrides.split(), "threads=1", f"run_dir={folder}/run", f"cache_dir={folder}/cache"]
    if way == "command":
        plugins = [f"--plugin={plugin}" for plugin in PLUGINS]
        command = [python, "-m", "codelantern", *plugins, f"experiment={name}", *words]
    else:
        command = [python, "-c", SCRIPT.format(list(map(str, PLUGINS))), name, *words]
    start = time.monotonic()
    with (log := folder.with_suffix(".log")).open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError(f"{shlex.join(command)}\n{log.read_text()[-1500:]}")
    with (folder / "run/records.jsonl").open("rb") as records:
        return Cost(
            usage.ru_utime + usage.ru_stime,
            time.monotonic() - start,
            usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
            sum(len(files) for _, _, files in os.walk(folder)),
            sum(1 for _ in records),
        )


def rows(name, options):
    """Return an experiment's row for each way, with whether it meets the target."""
    workload = WORKLOADS[name]
    usual = round(workload.usual * options.scale)
    counts = dict(zip(SIZES, (workload.small, usual, 10 * usual), strict=True))
    costs = {way: {} for way in options.ways}
    with tempfile.TemporaryDirectory() as temporary:
        scratch = options.keep.resolve() / name if options.keep else Path(temporary)
        for size in options.sizes:
            (inputs := scratch / size).mkdir(parents=True)
            overrides = workload.write(inputs, counts[size], options.data.resolve())
            for way in options.ways:
                folder = scratch / f"{size}-{way}"
                cost = measure(options.python, way, name, overrides, folder)
                costs[way][size] = cost
                print(f"{name} {size} {way}: {cost!r}", file=sys.stderr, flush=True)
    label = f"`{name}` | {workload.small:,} and {usual:,} {workload.unit}"
    return [row(f"{label} | {way}", by_size) for way, by_size in costs.items()]


def row(label, costs):
    cells = [label, *(str(costs.get(size, "")) for size in SIZES), "", ""]
    is_met = True
    if "usual" in costs and "tenfold" in costs:
        slower = costs["tenfold"].cpu_seconds / costs["usual"].cpu_seconds
        larger = costs["tenfold"].megabytes / costs["usual"].megabytes
        cells[-2:] = ratio(slower, MOST_TIME), ratio(larger, MOST_MEMORY)
        is_met = slower <= MOST_TIME and larger <= MOST_MEMORY
    return f"| {' | '.join(cells)} |", is_met


def ratio(value, most):
    return f"{value:.1f}" if value <= most else f"**{value:.2f}**"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="EXPERIMENT", help=", ".join(WORKLOADS))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the usual sizes")
    parser.add_argument("--jobs", type=int, default=2, help="experiments at a time")
    parser.add_argument("--python", default=sys.executable, help="of the installation to time")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the inputs and runs in")
    options = parser.parse_args()
    if unknown := set(options.names) - set(WORKLOADS):
        parser.error(f"there is no workload for {', '.join(unknown)}")

    are_met = []
    lines = [
        "| Experiment | Small, usual input | Through | Small | Usual | Ten times | Time | Memory |",
        "|---|---|---|---|---|---|---|---|",
    ]
    with ThreadPoolExecutor(options.jobs) as pool:
        futures = {name: pool.submit(rows, name, options) for name in options.names or WORKLOADS}
    for name, future in futures.items():
        if error := future.exception():
            print(f"{name} failed: {error}", file=sys.stderr)
        for line, is_met in [(f"| `{name}` | failed |", False)] if error else future.result():
            lines.append(line)
            are_met.append(is_met)
    print("\n".join(lines))
    return 0 if all(are_met) else 1


if __name__ == "__main__":
    sys.exit(main())
