"""What each experiment is timed on: a function that writes an input and returns its overrides.

Code is a sample of the installed packages, in the order of their paths' hashes, so a larger input
holds a smaller one. The rest comes from a folder of public data sets.
"""

import ast
import csv
import gzip
import hashlib
import json
import shutil
import sysconfig
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path

PACKAGES = Path(sysconfig.get_path("purelib"))
PLUGINS = [
    Path(__file__).with_name("scripted_model.py"),
    Path(__file__).parents[1] / "bench" / "simulated_model.py",
]
TINY_MODEL = "EleutherAI/pythia-31m"


@dataclass(frozen=True)
class Workload:
    #: Takes an empty folder, the size and the folder of data sets.
    write: Callable[[Path, int, Path], str]
    unit: str
    small: int
    usual: int


WORKLOADS: dict[str, Workload] = {}


def workload(unit, small, usual):
    """Register a function under its name, which is that of its experiment."""

    def add(write):
        WORKLOADS[write.__name__] = Workload(write, unit, small, usual)
        return write

    return add


@cache
def installed_files():
    """Return the relative paths of the installed Python files of 1 to 30 kB."""
    paths = (
        file.relative_to(PACKAGES).as_posix()
        for file in PACKAGES.glob("[a-z]*/**/*.py")
        if 1000 <= file.stat().st_size <= 30_000
    )
    return sorted(paths, key=lambda path: hashlib.sha256(path.encode()).digest())


def copy(paths, folder):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PACKAGES / path, folder / path)
    return folder


def repositories(count, files, folder, skip=0):
    """Copy `files` files of each of `count` installed folders, each as a repository."""
    by_folder = defaultdict(list)
    for path in installed_files():
        by_folder[path.rpartition("/")[0]].append(Path(path))
    large = (paths for paths in by_folder.values() if len(paths) >= files)
    for number, paths in enumerate(islice(large, skip, skip + count)):
        (repository := folder / f"repository{number}").mkdir(parents=True)
        for path in paths[:files]:
            shutil.copyfile(PACKAGES / path, repository / path.name)
    return folder


def table(rows, file):
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def json_lines(file):
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt") as stream:
        return [json.loads(line) for line in stream]


def questions(data):
    with (data / "mqr/dev.tsv").open(newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


@workload("samples", 1, 328)
def passk(folder, size, data):
    tasks = json_lines(data / "humaneval/HumanEval.jsonl.gz")[:size]
    samples = (
        {
            "task_id": task["task_id"],
            "completion": f"    sample = {number}\n"
            + (task["canonical_solution"] if number % 3 < 2 else "    return None\n"),
        }
        for number, task in zip(range(size), cycle(tasks))
    )
    problems = table(tasks, folder / "problems.jsonl")
    return f"data.path={problems} study.samples={table(samples, folder / 'samples.jsonl')}"


@workload("tasks", 6, 40)
def contamination(folder, size, data):
    tasks = json_lines(data / "mbpp/mbpp.jsonl")[: 2 * size]
    benchmark = table(tasks[::2], folder / "benchmark.jsonl")
    controls = table(tasks[1::2], folder / "controls.jsonl")
    return f"data.path={benchmark} study.controls={controls} model=scripted"


@workload("calls", 20, 400)
def bench(folder, size, data):
    return f"model=simulated study.max_calls={size}"


@workload("bugs", 1, 12)
def repair(folder, size, data):
    bugs = table(json_lines(data / "humanevalpack/python.jsonl.gz")[:size], folder / "python.jsonl")
    return f"data.path={bugs} model=scripted study.n=3"


@workload("questions", 8, 40)
def prompts(folder, size, data):
    rows = questions(data)
    commonest = dict(Counter(row["category"] for row in rows).most_common(8))
    file = table((row for row in rows if row["category"] in commonest), folder / "mqr.jsonl")
    return (
        f"data.path={file} model=scripted data.per_category={size // 8} "
        f"data.development={max(1, size // 40)} study.repeats=10"
    )


@workload("repositories", 15, 18)
def audit(folder, size, data):
    return (
        f"data.path={repositories(size, 4, folder / 'code')} study.repositories={size // 3} "
        "study.exposure=2 study.max_tokens=8 tuning.width=64 classifier=svm"
    )


@workload("controls", 1, 4)
def audit_repo(folder, size, data):
    return (
        f"data.path={repositories(1, 2, folder / 'suspect') / 'repository0'} "
        f"study.controls={repositories(size, 2, folder / 'controls', skip=1)} "
        f"model.name={TINY_MODEL} study.excerpt_chars=300 study.max_tokens=8"
    )


@workload("files", 1, 400)
def elements(folder, size, data):
    return f"data.path={copy(installed_files()[:size], folder / 'code')}"


@workload("files", 1, 100)
def transform(folder, size, data):
    return f"data.path={copy(installed_files()[:size], folder / 'code')}"


def corpus_and_queries(folder, size):
    """Return the overrides for a corpus, and a tenth as many queries, half of them from it."""
    half = max(1, size // 20)
    files = installed_files()
    queries = copy([*files[:half], *files[-half:]], folder / "queries")
    return f"study.corpus={copy(files[:size], folder / 'corpus')} data.path={queries}"


@workload("corpus files", 10, 400)
def search(folder, size, data):
    return corpus_and_queries(folder, size)


@workload("corpus files", 10, 100)
def search_judge(folder, size, data):
    return f"{corpus_and_queries(folder, size)} model@judge=scripted"


@workload("corpus files", 20, 150)
def search_eval(folder, size, data):
    files = installed_files()
    return (
        f"study.corpus={copy(files[:size], folder / 'corpus')} "
        f"study.unrelated={copy(files[-size // 5 :], folder / 'unrelated')} "
        f"study.queries={size // 5} study.negatives={size}"
    )


@workload("functions", 100, 200)
def probe(folder, size, data):
    code = repositories(size // 10, 5, folder / "code")
    return f"data.path={code} data.limit={size} data.max_tokens=200 encoder.epochs=1 study.epochs=3"


@workload("functions", 60, 100)
def ast_probe(folder, size, data):
    code = repositories(size // 5, 3, folder / "code")
    return f"data.path={code} data.limit={size} data.max_tokens=100 study.epochs=2"


@workload("files", 1, 200)
def score_code(folder, size, data):
    # A larger sample pairs more of its files with tests by chance, which is work of another kind.
    files = [path for path in installed_files() if "test" not in Path(path).name]
    return f"data.path={copy(files[:size], folder / 'code')}"


@workload("suites", 1, 5)
def score_tests(folder, size, data):
    rows = (
        {
            "task": str(task["task_id"]),
            "code": task["code"],
            "tests": "".join(
                f"def test_{number}():\n    {line}\n"
                for number, line in enumerate(task["test_list"])
            ),
        }
        for task in json_lines(data / "mbpp/mbpp.jsonl")[10 : 10 + size]
    )
    return f"data.path={table(rows, folder / 'suites.jsonl')}"


def class_diagram(tree, every):
    """Return PlantUML for a module's classes, with one in `every` of their methods."""
    lines = []
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            methods = [part.name for part in node.body if isinstance(part, ast.FunctionDef)]
            lines += [f"class {node.name} {{", *(f"  {name}()" for name in methods[::every]), "}"]
            lines += [f"{base.id} <|-- {node.name}" for base in node.bases if hasattr(base, "id")]
    return "\n".join(["@startuml", *lines, "@enduml"]) if lines else ""


@workload("diagrams", 1, 300)
def score_design(folder, size, data):
    trees = ((path, ast.parse((PACKAGES / path).read_bytes())) for path in installed_files())
    rows = (
        {"task": path, "reference": reference, "diagram": class_diagram(tree, 2)}
        for path, tree in trees
        if (reference := class_diagram(tree, 1))
    )
    return f"data.path={table(islice(rows, size), folder / 'diagrams.jsonl')}"


@workload("requirements", 1, 200)
def score_requirements(folder, size, data):
    rows = (
        {"document": number // 20, "generated": row["ill formed"], "reference": row["well formed"]}
        for number, row in enumerate(questions(data)[:size])
    )
    return f"data.path={table(rows, folder / 'requirements.jsonl')}"


@workload("items", 1, 200)
def score_rubric(folder, size, data):
    rows = ({"text": row["well formed"]} for row in questions(data)[:size])
    return f"data.path={table(rows, folder / 'stories.jsonl')} study.items={size}"


@workload("items", 1, 200)
def score_judge(folder, size, data):
    return f"{score_rubric(folder, size, data)} model@judge=scripted"
