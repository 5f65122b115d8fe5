"""How often `bench` names a planted weak concept, for each policy and budget.

    python benchmarks/bench/weak_concept.py [--seeds N] [--budgets N ...] [--policies NAME ...]

The model is `simulated_model.py`; the bank, agents, sandbox and search are real. Seed n plants the
concept n mod 10. A cell gives the share of seeds in which it comes out weakest, then the share in
which it also has p below 0.05, and the mean of the calls that were made. The last column
plants nothing, and gives the share of seeds in which some concept has such a p all the same.
"""

import argparse
import io
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from codelantern import Context
from codelantern.components.bench import storage
from codelantern.components.bench.space import CONCEPTS
from codelantern.components.bench.weakness import Evidence
from codelantern.config.catalog import Catalog
from codelantern.config.overrides import Override
from codelantern.config.planning import Planner
from codelantern.run.runner import build
from codelantern.store.files import digest

POLICIES = {
    "uniform": ["policy=uniform", "phase1.until=1"],
    "ucb": ["policy=ucb"],
    "ucb, await_new off": ["policy=ucb", "phase1.await_new=false", "phase2.await_new=false"],
    "ucb, overlapping": ["policy=ucb", "study.overlap=true"],
    "focus": ["policy=focus"],
    "focus, overlapping": ["policy=focus", "study.overlap=true"],
}


class Memory(dict):
    """A cache for the sandbox's results, which spares the disk a million simulated calls."""

    def get(self, space, key, shape=None):
        stored = None if space == "calls" else super().get(digest(key))
        return _adapter(shape).validate_python(stored) if shape and stored else stored

    def put(self, space, key, value):
        if space != "calls":
            self[digest(key)] = value

    def lock(self, space, keys):
        return nullcontext()


_adapter = cache(TypeAdapter)
CACHE = Memory()


def trial(job, shared, seed, weak, budget):
    study = job.config["study"] | {"max_calls": budget}
    model = job.config["model"] | {"weak": weak}
    job = replace(job, config=job.config | {"study": study, "model": model})
    bench = build(job, "study", Context(seed, 1, Path(), CACHE, io.StringIO()), built := {**shared})
    shared |= {slot: built[slot] for slot in ("data", "sandbox")}
    bench.sandbox.close = lambda: None  # its workers serve all trials, and end with this process
    bench.sandbox.missing_packages = lambda program: ()  # The embedded bank needs none.
    search, _ = bench.search(bench.workflow())
    weakest = Evidence(search.tree.visits, CONCEPTS).weakest(seed)
    named, sure = (
        bool(weakest and weakest.concept == weak),
        bool(weakest and weakest.is_significant),
    )
    return named, named and sure, search.budget.spent.calls, sure


def main(seeds, budgets, policies, null_seeds):
    storage.save = lambda search: None
    planner = Planner(Catalog((), [Path(__file__).with_name("simulated_model.py")]))
    shared = {}
    print(
        f"{'budget':20}" + "".join(f"{budget:>20}" for budget in budgets) + f"{'none planted':>14}"
    )
    for name in policies:
        words = ["experiment=bench_lite", "model=simulated", *POLICIES[name]]
        job = planner.job([Override.parse(word) for word in words])
        print(f"{name:20}", end="")
        for budget in budgets:
            runs = [trial(job, shared, n, CONCEPTS[n % 10], budget) for n in range(seeds)]
            named, sure, calls, _ = np.mean(runs, axis=0)
            print(f"{f'{named:.2f} {sure:.2f} {calls:5.0f}':>20}", end="", flush=True)
        budget = budgets[len(budgets) // 2]
        runs = [trial(job, shared, n, "none", budget) for n in range(null_seeds)]
        print(f"{np.mean(runs, axis=0)[3]:14.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--null-seeds", type=int, default=50, help="for the last column")
    parser.add_argument("--budgets", type=int, nargs="+", default=[125, 250, 500, 2000])
    parser.add_argument("--policies", nargs="+", choices=POLICIES, default=list(POLICIES))
    main(**vars(parser.parse_args()))
