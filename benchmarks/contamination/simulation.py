"""The corrected score's error and coverage, on leaks planted in real models' verdicts.

    python benchmarks/contamination/simulation.py VERDICTS.csv [--repeats 2] [--seed 0]

The table has a column `task_id`, and one of 0 and 1 for each model. For each model in turn, a share
of the tasks is planted: each is recalled with some chance, and then passes. The detector is a
normal score that is higher on planted tasks. The fit is told neither its strength, nor the share,
nor the chance of recall. The truth is the model's real score.

In most scenarios all tasks are the benchmark, the other models are its peers, and the 150 controls
have a detector's score but no verdict. In `no peers`, 150 of the tasks are the controls.
"""

import argparse
import csv
from pathlib import Path
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from codelantern.components.contamination.inference import infer

CONTROLS = 150


class Scenario(NamedTuple):
    planted: float = 0.3
    auc: float = 0.9
    recall: float = 1.0
    has_peers: bool = True
    #: How much higher the detector scores an unseen task that is solved, in standard deviations.
    ease: float = 0.0


SCENARIOS = {
    "30% planted": Scenario(),
    "nothing planted": Scenario(planted=0),
    "half recalled": Scenario(recall=0.5),
    "no peers": Scenario(has_peers=False),
    "no peers, solved tasks look seen": Scenario(has_peers=False, ease=0.5),
}


def trial(verdicts, model, scenario, random):
    """Plant one leak. Return the errors in points, and whether each interval and flag is right."""
    real = verdicts[:, model]
    peers = None
    if scenario.has_peers:
        real = np.append(real, np.full(CONTROLS, np.nan))
        peers = np.delete(verdicts, model, axis=1)
        peers = np.vstack([peers, np.full((CONTROLS, peers.shape[1]), np.nan)])
    else:
        real = random.permutation(real)
    benchmark = np.arange(len(real)) < len(real) - CONTROLS
    seen = np.zeros(len(real), dtype=bool)
    count = round(scenario.planted * benchmark.sum())
    seen[random.choice(benchmark.sum(), count, replace=False)] = True
    passed = np.where(seen & (random.random(len(real)) < scenario.recall), 1, real)
    shift = np.sqrt(2) * NormalDist().inv_cdf(scenario.auc)
    detector = random.normal(size=len(real)) + shift * seen + scenario.ease * np.nan_to_num(real)

    texts = [""] * len(real)
    seed = int(random.integers(2**32))
    fit = infer({"detector": detector}, {}, texts, ~benchmark, passed, peers=peers, seed=seed)
    truth = real[benchmark].mean()
    raw = passed[benchmark].mean()
    return {
        "raw error": 100 * abs(raw - truth),
        "dropping flagged": 100 * abs(passed[benchmark & ~fit.flagged].mean() - truth),
        "corrected error": 100 * abs(fit.corrected.value - truth),
        "bias": 100 * (fit.corrected.value - truth),
        "score covered %": 100 * (fit.corrected.low <= truth <= fit.corrected.high),
        "width": 100 * (fit.corrected.high - fit.corrected.low),
        "inflation covered %": 100 * (fit.inflation.low <= raw - truth <= fit.inflation.high),
        "share covered %": 100 * (fit.seen_share.low <= scenario.planted <= fit.seen_share.high),
        "accused %": 100 * fit.is_accused,
        "false flags %": 100 * (fit.flagged & ~seen).sum() / max(1, fit.flagged.sum()),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verdicts", type=Path)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scenarios", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    arguments = parser.parse_args()
    with arguments.verdicts.open() as stream:
        verdicts = np.array([row[1:] for row in csv.reader(stream)][1:], dtype=float)

    for name in arguments.scenarios:
        random = np.random.default_rng(arguments.seed)
        models = list(range(verdicts.shape[1])) * arguments.repeats
        trials = [trial(verdicts, model, SCENARIOS[name], random) for model in models]
        means = [f"{key} {np.mean([each[key] for each in trials]):.1f}" for key in trials[0]]
        print(f"{name}, {len(trials)} trials: {', '.join(means)}", flush=True)


if __name__ == "__main__":
    main()
