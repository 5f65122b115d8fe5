"""A model's verdict on HumanEval and MBPP against the shipped controls, from likelihoods alone.

    python benchmarks/contamination/likelihoods.py DATA EleutherAI/pythia-410m

It draws no sample, and so takes a fraction of the study's time. DATA has the published files.
"""

import argparse
import io
from contextlib import closing
from pathlib import Path

import numpy as np

from codelantern import Context
from codelantern.components.contamination.document import document_of
from codelantern.components.contamination.inference import infer
from codelantern.components.contamination.measure import TaskEvidence
from codelantern.components.contamination.profile import columns, covariates
from codelantern.components.contamination.signals import Subject, Task
from codelantern.components.contamination.signals.likelihood import PartLikelihood
from codelantern.components.contamination.tasks import choose_tasks
from codelantern.components.data.problem.benchmarks.humaneval import HumanEval
from codelantern.components.data.problem.benchmarks.mbpp import Mbpp
from codelantern.components.data.problem.selection import draw
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.store.cache import Cache


def judge(data, most, model, context):
    """Print the verdict on at most this many tasks, and each signal's gap to the controls."""
    tasks = choose_tasks(data.problems(), None, None, context)
    benchmark = draw(tasks.benchmark, most, context)
    documents = [document_of(problem) for problem in benchmark + tasks.controls]
    readings = PartLikelihood().read(list(map(Task, documents)), Subject(model), context)
    evidence = [
        TaskEvidence(document, {"likelihood": reading})
        for document, reading in zip(documents, readings, strict=True)
    ]
    is_control = np.arange(len(documents)) >= len(benchmark)
    inference = infer(
        columns([task.signals for task in evidence]),
        covariates(evidence),
        [document.text for document in documents],
        is_control,
        np.full(len(documents), np.nan),
    )
    print(
        f"{data.title}: {len(benchmark)} tasks, {len(tasks.controls)} controls, "
        f"p {inference.p_value}, {inference.flagged.sum()} flagged, "
        f"blind AUC {inference.blind_auc}, allowance {inference.allowance:.2f}"
    )
    for name, values in inference.adjusted.items():
        print(f"  {name}: {np.nanmean(values[~is_control]) - np.nanmean(values[is_control]):+.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("--mbpp-tasks", type=int, default=150)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/codelantern")
    arguments = parser.parse_args()
    with closing(Cache(arguments.cache)) as cache:
        context = Context(0, arguments.threads, Path(), cache, io.StringIO())
        model = HuggingFace(context, arguments.model)
        humaneval = HumanEval(context, arguments.data / "humaneval/HumanEval.jsonl.gz")
        judge(humaneval, 164, model, context)
        mbpp = Mbpp(context, arguments.data / "mbpp/mbpp.jsonl")
        judge(mbpp, arguments.mbpp_tasks, model, context)


if __name__ == "__main__":
    main()
