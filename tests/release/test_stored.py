"""What release 0.1.0 stored opens whole, and none of its paid work is done again.

The release is taken from Git's history and run, so the files are really its own.
"""

import csv
import importlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import textwrap
from pathlib import Path

import pytest

RELEASE = "92098c1"
HERE = Path(__file__).parent
PLUGIN = ["--plugin", str(HERE / "echo_model.py")]
PAID = ("model_calls", "models_trained", "probes_trained", "encoder_passes", "embeddings")

AUDIT = (
    "experiment=audit data.path=repositories classifier=svm classifier.gamma=[1] tuning.width=64 "
    "tuning.vocabulary=400 study.max_tokens=12 study.repositories=8 study.exposure=4"
)
VERDICT = (
    "experiment=audit_repo model.name=audit/model model.dtype=float32 study.max_tokens=12 "
    "classifier=svm classifier.gamma=[1] data.path=suspect"
)
SEARCH = "experiment=search study.corpus=library data.path=copy.py study.control_size=0"
#: By the name of its run folder.
RUNS = {
    "audit": AUDIT,
    "verdict": f"{VERDICT} study.controls=audit/code/non_members study.members=audit/code/members",
    "passk": "experiment=passk model=echo study.tasks=6 study.n=2",
    "sandbox": "experiment=passk model=echo sandbox=reading data.path=bank.jsonl",
    "bench": "experiment=bench model=echo data.path=bank.jsonl study.max_calls=30",
    "repair": "experiment=repair model=echo data.limit=3 study.n=2 study.baseline=false",
    "prompts": "experiment=prompts model=echo data.per_category=3 study.repeats=2",
    "probe": "experiment=probe data.path=library encoder.epochs=1 encoder.width=16 probe=linear "
    "study.epochs=1 study.blocks=0",
    "search": SEARCH,
    "embedded_search": f"{SEARCH} retriever=embedding",
    "sheet": "experiment=score_rubric rubric=invest",
    "judge": "experiment=score_judge model@judge=echo study.items=4 study.control_size=2",
    "metrics": "experiment=score_code study.metrics=[size,codebleu] +metric@extra=halstead",
}
SWEEP = "-m experiment=passk model=echo study.tasks=6 seed=1,2"


def command(words, run_dir, cache="cache"):
    return [*PLUGIN, *words.split(), "threads=1", f"run_dir={run_dir}", f"cache_dir={cache}"]


def read(*path):
    return json.loads(Path(*path).read_text())


def paid_work(folder):
    usage = read(folder, "run.json")["usage"]
    return {name: usage[name] for name in PAID if usage.get(name)}


def point_estimates(folder):
    """Leave out intervals and p-values, which depend on the statistics of the day."""
    metrics = read(folder, "metrics.json")
    uncertain = ("_low", "_high", "_p", "_holm", "p_value", "_latency")
    return {name: value for name, value in metrics.items() if not name.endswith(uncertain)}


def assert_same_estimates(folder, released):
    expected = point_estimates(released)
    actual = point_estimates(folder)
    assert {name: actual.get(name) for name in expected} == pytest.approx(expected)


def write_inputs(root, repositories):
    shutil.copytree(repositories, root / "repositories")
    (root / "suspect").mkdir()
    (root / "suspect/a.py").write_text('def bado(kilu):\n    # mesa tori\n    return "pane"\n')
    for number in range(12):
        (package := root / "library" / f"package{number}").mkdir(parents=True)
        functions = (
            f"def step{number}_{size}(rows):\n    total = {number}\n"
            + "".join(
                f"    for row in rows[{line}:]:\n        total += max(row, {number * line})\n"
                for line in range(size)
            )
            + f"    return {'-' * (number + 1)}total\n"
            for size in range(3, 8)
        )
        (package / "steps.py").write_text("\n\n".join(functions))
    shutil.copy(textwrap.__file__, root / "library/package0/wrapping.py")
    shutil.copy(textwrap.__file__, root / "copy.py")
    challenges = [
        {
            "id": f"add{number}",
            "concepts": ["sums"],
            "difficulty": "very_easy",
            "statement": f"Return x plus {number}.",
            "stub": "def answer(x):",
            "tests": f"assert answer(1) == {number + 1}",
            "solution": f"def answer(x):\n    return x + {number}",
        }
        for number in range(6)
    ]
    (root / "bank.jsonl").write_text("\n".join(map(json.dumps, challenges)))


@pytest.fixture(scope="module")
def released(tmp_path_factory, checkout, repositories, hub):
    """A folder in which the release has run, with a copy of each run as it was in `before`."""
    hub("sentence-transformers/all-MiniLM-L6-v2")
    archive = ["git", "-C", checkout, "archive", RELEASE, "framework", "components", "conf"]
    exported = subprocess.run(archive, capture_output=True)
    if exported.returncode:
        pytest.skip(f"this clone lacks commit {RELEASE}")
    site = tmp_path_factory.mktemp("site")
    with tarfile.open(fileobj=io.BytesIO(exported.stdout)) as files:
        files.extractall(site, filter="data")
    package = (site / "framework").rename(site / "codelantern")
    for name in ("components", "conf"):
        (site / name).rename(package / name)

    root = tmp_path_factory.mktemp("released")
    write_inputs(root, repositories)
    commands = [command(words, name) for name, words in RUNS.items()]
    commands += [command(SWEEP, "sweep"), command(AUDIT, "interrupted", "other_cache")]
    done = subprocess.run(
        [sys.executable, "-P", HERE / "write_artefacts.py"],
        input=json.dumps(commands),
        env=os.environ | {"PYTHONPATH": str(site)},
        cwd=root,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    for name in (*RUNS, "sweep"):
        shutil.copytree(root / name, root / "before" / name)
    return root


@pytest.fixture
def in_released(released, monkeypatch):
    monkeypatch.chdir(released)


def test_every_documented_name_is_at_home_in_its_module():
    for line in (HERE / "names.txt").read_text().splitlines()[1:]:
        path, *names = line.split()
        module = importlib.import_module(path)
        for name in names:
            home = getattr(getattr(module, name), "__module__", path)
            if home.startswith("codelantern") and path != "codelantern":
                assert home == path, f"{path}.{name} only forwards to {home}"


@pytest.mark.parametrize("name", RUNS)
def test_a_run_folder_opens_and_nothing_is_paid_for_again(name, in_released, cli):
    status, output = cli(*command(RUNS[name], name))
    assert status == 0, output
    assert read(name, "run.json")["versions"] != read("before", name, "run.json")["versions"]
    for key in ("id", "hash"):
        assert read(name, "run.json")[key] == read("before", name, "run.json")[key]
    assert paid_work(name) == {}
    assert_same_estimates(name, Path("before", name))
    assert not list(Path("cache/v1").glob("*/??/*.json"))  # its values are packed by now


def test_the_release_did_pay_for_each_kind_of_work(in_released):
    assert {work for name in RUNS for work in paid_work(Path("before", name))} == set(PAID)


@pytest.mark.parametrize("name", ["audit", "bench", "repair", "metrics"])
def test_a_saved_config_reruns(name, in_released, cli):
    saved = Path("before", name, "config.yaml")
    status, output = cli("rerun", *PLUGIN, saved, f"run_dir=rerun_{name}", "cache_dir=cache")
    assert status == 0, output
    assert paid_work(f"rerun_{name}") == {}
    assert_same_estimates(f"rerun_{name}", saved.parent)


def test_a_sweep_is_compared_and_extended(in_released, cli):
    status, output = cli("compare", "before/sweep", "before/passk", "run_dir=comparison")
    assert status == 0 and "pass_at_1" in output
    assert cli(*command(f"{SWEEP},3", "sweep"))[0] == 0
    with Path("sweep/summary.csv").open(encoding="utf-8-sig") as summary:
        jobs = {row["seed"]: Path("sweep", row["job"]) for row in csv.DictReader(summary)}
    assert {seed: bool(paid_work(job)) for seed, job in jobs.items()} == {
        "1": False,
        "2": False,
        "3": True,
    }


def test_an_index_is_searched_as_it_is(in_released, cli):
    def segments():
        return sorted(Path("cache/v1/search-index").rglob("*.idx"))

    before = segments()
    assert cli(*command(f"{SEARCH} study.top_k=1", "search_again"))[0] == 0
    assert read("search_again/metrics.json")["flagged_queries"] > 0
    assert segments() == before and len({file.parent for file in before}) == 1
    assert max(file.stat().st_mtime for file in before) < Path("before").stat().st_mtime


def test_a_saved_classifier_judges_a_suspect(in_released, cli):
    status, output = cli(*command(f"{VERDICT} study.saved=before/verdict/classifier.json", "saved"))
    assert status == 0, output
    assert read("saved/metrics.json")["p_value"] == read("before/verdict/metrics.json")["p_value"]


def test_a_rubric_sheet_is_read_once_it_is_filled_in(in_released, cli):
    with Path("before/sheet/sheet.csv").open(encoding="utf-8-sig", newline="") as sheet:
        header, *rows = csv.reader(sheet)
    with Path("filled.csv").open("w", newline="") as sheet:
        csv.writer(sheet).writerows([header, *([cell or "1" for cell in row] for row in rows)])
    status, output = cli(*command(f"{RUNS['sheet']} study.sheets=filled.csv", "rated"))
    assert status == 0, output
    assert read("rated/metrics.json")["score"] == 0.5


def test_training_resumes_from_a_checkpoint(in_released, cli, monkeypatch):
    from pytorch_lightning import Trainer

    checkpoints = []
    fit = Trainer.fit

    def noting_fit(*arguments, **options):
        checkpoints.append(options["ckpt_path"])
        return fit(*arguments, **options)

    monkeypatch.setattr(Trainer, "fit", noting_fit)
    assert cli(*command(AUDIT, "interrupted", "other_cache"))[0] == 0
    assert [path.name for path in checkpoints] == ["last.ckpt"]
    assert_same_estimates("interrupted", "before/audit")
