"""How like their benchmarks the shipped controls are, and whether any restates a known task.

    python benchmarks/controls/fairness.py DATA

DATA has the published files under the paths below. No model is used.
"""

import argparse
import io
import re
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from codelantern.components.contamination.control_tasks import FOLDER, bare_tests, shipped_controls
from codelantern.components.contamination.inference.fairness import check_controls
from codelantern.components.data.problem.reader import ProblemFile
from codelantern.components.data.rows import read_rows
from codelantern.context import Context
from codelantern.registry import active
from codelantern.store.cache import Cache

HUMANEVAL = "humaneval/HumanEval.jsonl.gz"
MBPP = "mbpp/mbpp.jsonl"
BENCHMARKS = [
    ("humaneval", HUMANEVAL, {}),
    ("humaneval_plus", "evalplus/HumanEvalPlus.jsonl.gz", {}),
    ("humanevalpack", "humanevalpack/python.jsonl.gz", {}),
    ("mbpp", MBPP, {}),
    ("mbpp", MBPP, {"split": "train"}),
    ("mbpp_plus", "evalplus/MbppPlus.jsonl.gz", {}),
]
#: Other sets of tasks, each with the column of its statements.
OTHERS = {
    "leetcode/LeetCodeDataset-v0.3.1-test.jsonl.gz": ("problem_description", "query"),
    "livecodebench/o1-mini.json.gz": ("question_content",),
    "bigcodebench/BigCodeBench.jsonl.gz": ("prompt", "complete_prompt"),
}
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
#: A run of this many words counts as shared.
RUN = 7


def parts(problem):
    solution = problem.solution.removeprefix(problem.stub)
    return [(problem.statement + problem.stub).strip(), solution.strip(), bare_tests(problem)]


def layout(text):
    kinds = (str.isspace, str.isdigit, str.isupper)
    shares = [sum(map(kind, text)) / max(1, len(text)) for kind in kinds]
    return [len(text), text.count("\n"), text.count(" \n"), *shares]


def blind_aucs(benchmark, controls):
    """Return the cross-validated AUC from layout, tokens, characters, and the study's check."""
    tasks = [parts(problem) for problem in (*benchmark, *controls)]
    is_control = np.arange(len(tasks)) >= len(benchmark)
    texts = ["\n".join(task) for task in tasks]
    common = {"min_df": 3, "sublinear_tf": True, "lowercase": False}
    tokens = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", ngram_range=(1, 2), **common)
    characters = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), **common)
    linear = LogisticRegression(C=3, class_weight="balanced", solver="liblinear")
    forest = RandomForestClassifier(min_samples_leaf=3, random_state=0)
    aucs = []
    for model, features in (
        (forest, np.array([np.ravel([layout(part) for part in task]) for task in tasks])),
        (linear, tokens.fit_transform(texts)),
        (linear, characters.fit_transform(texts)),
    ):
        chances = cross_val_predict(model, features, is_control, cv=FOLDS, method="predict_proba")
        aucs.append(roc_auc_score(is_control, chances[:, 1]))
    lengths = np.log1p([[len(part) for part in task] for task in tasks])
    covariates = dict(zip(("statement", "solution", "tests"), lengths.T, strict=True))
    folds = np.random.default_rng(0).permutation(len(tasks)) % FOLDS.n_splits
    return [*aucs, check_controls(texts, covariates, is_control, folds).auc.value]


def runs(text):
    words = re.findall(r"[a-z]+", text.lower())
    return set(zip(*(words[start:] for start in range(RUN)), strict=False))


def likeness(statements, known):
    """Return each statement's cosine with the nearest known one, and its share of known runs.

    If the two are one list, each statement is compared with the others.
    """
    is_same = statements is known
    vectoriser = TfidfVectorizer(token_pattern="[A-Za-z]+", ngram_range=(1, 2), sublinear_tf=True)
    vectoriser.fit(known if is_same else statements + known)
    cosines = (vectoriser.transform(statements) @ vectoriser.transform(known).T).toarray()
    if is_same:
        np.fill_diagonal(cosines, 0)
    counts = Counter(run for text in known for run in runs(text))
    shared = [np.mean([counts[run] > is_same for run in runs(text)] or 0) for text in statements]
    nearest = cosines.max(axis=1)
    return (
        f"cosine {np.median(nearest):.2f}, at most {nearest.max():.2f}; runs {np.mean(shared):.1%}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        context = Context(0, 1, Path(folder), Cache(Path(folder) / "cache"), io.StringIO())

        def statements(path):
            return [parts(problem)[0] for problem in ProblemFile(context, path).problems()]

        print("Blind AUC from layout, tokens, characters, and the study's classifier")
        for name, file, settings in BENCHMARKS:
            benchmark = active().find("data", name).load()(context, data / file, **settings)
            problems = benchmark.problems()
            aucs = blind_aucs(problems, shipped_controls(problems, context))
            print(f"  {name} {settings or ''}", *(f"{auc:.2f}" for auc in aucs))

        known = {file: statements(data / file) for file in (HUMANEVAL, MBPP)}
        known["the bank"] = statements(None)
        for file, columns in OTHERS.items():
            known[file] = [row.text(*columns) for row in read_rows(data / file)]
        for file in (HUMANEVAL, MBPP):
            print(f"{file} against itself: {likeness(known[file], known[file])}")
        for path in sorted(FOLDER.glob("*.yaml")):
            controls = statements(path)
            for name, texts in known.items():
                print(f"Controls of {path.stem} against {name}: {likeness(controls, texts)}")


if __name__ == "__main__":
    main()
