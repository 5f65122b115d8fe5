"""Time `score_code`, `transform` and `repair` against release 0.1.0, and compare their results.

    python benchmarks/speed/since_release.py DATA [CASE ...] [--scale N]

DATA holds quixbugs/bugs.jsonl and humaneval-java/bugs.jsonl. Python files are a sample of the
installed packages, and Java files one of the JDK's source. The release comes from Git's history,
and runs on the same packages. A figure is the CPU time of a whole command, with its start and its
programs, on an empty cache. The model of `repair` costs nothing, and fixes no bug.
The exit status is 1 if any result differs.
"""

import argparse
import hashlib
import io
import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from workloads import copy, installed_files

RELEASE = "92098c1"
CHECKOUT = Path(__file__).parents[2]
MODEL = CHECKOUT / "tests/release/echo_model.py"


def python_files(folder, count, data):
    # From the end, since the table of all experiments takes the first.
    return f"data.path={copy(installed_files()[-count:], folder)}"


def java_files(folder, count, data):
    home = Path(shutil.which("javac")).resolve().parents[1]
    with zipfile.ZipFile(home / "lib/src.zip") as sources:
        names = [entry.filename for entry in sources.infolist() if entry.file_size <= 60_000]
        names.sort(key=lambda name: hashlib.sha256(name.encode()).digest())
        sources.extractall(folder, [name for name in names if name.endswith(".java")][:count])
    return f"data.path={folder}"


def one_name(folder, count, data):
    """Small files of one name, with tests of one name, each pair in a folder of its own."""
    for number in range(count // 2):
        for name in ("src/{}/solution.py", "tests/{}/test_solution.py"):
            (folder / name.format(number)).parent.mkdir(parents=True)
            (folder / name.format(number)).write_text(f"def f(x):\n    return x + {number}\n")
    return f"data.path={folder} study.metrics=[complexity,halstead,size,duplication]"


def list_literal(folder, count, data):
    numbers = random.Random(0).choices(range(10_000), k=count * 170)
    folder.mkdir()
    (folder / "data.py").write_text(f"DATA = {numbers}\n")
    return f"data.path={folder}"


def bugs_of(name):
    def write(folder, count, data):
        rows = (data / name / "bugs.jsonl").read_text().splitlines()
        folder.mkdir()
        sample = random.Random(0).sample(rows, min(count, len(rows)))
        (folder / "bugs.jsonl").write_text("\n".join(sample))
        return f"data.path={folder}/bugs.jsonl model=echo"

    return write


#: The experiment, what writes its input, and its size.
CASES = {
    "score_code-python": ("score_code", python_files, 150, "files"),
    "score_code-java": ("score_code", java_files, 300, "files"),
    "score_code-one-name": ("score_code", one_name, 2000, "files"),
    "score_code-literal": ("score_code", list_literal, 960, "kB"),
    "transform-python": ("transform", python_files, 150, "files"),
    "transform-java": ("transform", java_files, 400, "files"),
    "repair-python": ("repair", bugs_of("quixbugs"), 5, "bugs"),
    "repair-java": ("repair", bugs_of("humaneval-java"), 6, "bugs"),
}


def unpack_release(site):
    archive = ["git", "-C", CHECKOUT, "archive", RELEASE, "framework", "components", "conf"]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(archive))) as files:
        files.extractall(site, filter="data")
    package = (site / "framework").rename(site / "codelantern")
    for name in ("components", "conf"):
        (site / name).rename(package / name)
    subprocess.run([sys.executable, "-m", "compileall", "-q", site], check=True)


def timed(words, folder, environment):
    """Run the command, and return its CPU seconds and its peak in megabytes."""
    folder.mkdir()
    command = [sys.executable, "-m", "codelantern", f"--plugin={MODEL}", *words]
    command += ["threads=2", "run_dir=run", "cache_dir=cache"]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError((folder / "log").read_text()[-1500:])
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**10


def same_results(before, after):
    """Compare each field that the release recorded, and each file that it transformed."""
    old, new = (
        list(map(json.loads, (run / "records.jsonl").read_text().splitlines()))
        for run in (before, after)
    )
    files = [file for file in before.glob("transformed/**/*") if file.is_file()]
    return (
        len(old) == len(new)
        and all(first.items() <= second.items() for first, second in zip(old, new, strict=True))
        and all(
            file.read_bytes() == (after / file.relative_to(before)).read_bytes() for file in files
        )
    )


def main(data, cases, scale):
    print("| Case | Input | 0.1.0 | Now | Times as fast | Same results |\n" + "|---" * 6 + "|")
    verdicts = []
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        unpack_release(root / "release")
        released = os.environ | {"PYTHONPATH": str(root / "release")}
        for case in cases or CASES:
            experiment, write, size, unit = CASES[case]
            count = round(size * scale)
            words = [f"experiment={experiment}", *write(root / case, count, data.resolve()).split()]
            old = timed(words, root / f"{case}-old", released)
            new = timed(words, root / f"{case}-new", None)
            verdicts.append(same_results(root / f"{case}-old/run", root / f"{case}-new/run"))
            costs = (f"{seconds:.1f} s, {megabytes:,.0f} MB" for seconds, megabytes in (old, new))
            cells = [case, f"{count:,} {unit}", *costs, f"{old[0] / new[0]:.1f}", verdicts[-1]]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return not all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*", help=", ".join(CASES))
    parser.add_argument("--scale", type=float, default=1, help="of each input's size")
    sys.exit(main(**vars(parser.parse_args())))
