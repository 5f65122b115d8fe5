"""The inference on simulated tasks, whose truth is known."""

import csv
from dataclasses import dataclass

import numpy as np
import pytest

from codelantern import stats
from codelantern.components.contamination.inference import correction, infer, significance

WORDS = [first + second for first in "bdfgklmn" for second in "aeiou"]


@pytest.fixture(autouse=True)
def fewer_draws(monkeypatch):
    monkeypatch.setattr(correction, "_REPLICATES", 40)
    monkeypatch.setattr(significance, "_PERMUTATIONS", 999)
    monkeypatch.setattr(significance, "_TRIALS", 40)


@dataclass
class World:
    """A benchmark whose first tasks were seen and are recalled, and its controls."""

    seed: int = 0
    tasks: int = 100
    controls: int = 100
    seen: int = 0

    def __post_init__(self):
        self.random = np.random.default_rng(self.seed)
        places = np.arange(self.tasks + self.controls)
        self.is_control = places >= self.tasks
        self.is_seen = places < self.seen
        self.length = self.noise()
        self.solves = self.random.random(len(places)) < 0.3
        self.texts = [" ".join(self.random.choice(WORDS, 12)) for _ in places]

    def noise(self):
        return self.random.normal(size=self.tasks + self.controls)

    def signal(self, shift=4.0):
        return self.noise() + shift * self.is_seen

    def mark(self, in_benchmark, in_controls):
        """Give these shares of each side a word of their own, and return which tasks have it."""
        chances = np.where(self.is_control, in_controls, in_benchmark)
        marked = self.random.random(len(chances)) < chances
        self.texts = [
            text + " zu" * int(mark) for text, mark in zip(self.texts, marked, strict=True)
        ]
        return marked

    def infer(self, signals, passed=None, **options):
        passed = self.solves | self.is_seen if passed is None else passed
        covariates = {"length": self.length}
        return infer(signals, covariates, self.texts, self.is_control, passed, **options)

    @property
    def truth(self):
        return self.solves[: self.tasks].mean()

    def auc(self, inference):
        return stats.auc_value(self.is_seen[: self.tasks], inference.seen_score[: self.tasks])


@pytest.mark.parametrize("seen", [20, 60, 100])
def test_the_score_is_corrected_whatever_share_was_seen(seen):
    world = World(seen=seen, controls=200)
    inference = world.infer({"signal": world.signal()})
    assert inference.fairness == "fair"
    assert inference.is_accused
    assert inference.corrected.low < world.truth < inference.corrected.high
    assert inference.corrected.value == pytest.approx(world.truth, abs=0.08)
    assert inference.seen_share.value == pytest.approx(seen / 100, abs=0.05)
    raw = (world.solves | world.is_seen)[:100].mean()
    assert inference.corrected.value + inference.inflation.value == pytest.approx(raw)
    assert inference.flagged[world.is_seen].mean() > 0.9
    assert not inference.flagged[world.is_control].any()


def test_tasks_that_were_seen_but_are_not_recalled_cost_little():
    world = World(seen=50)
    inference = world.infer({"signal": world.signal()}, world.solves)
    assert inference.is_accused
    assert inference.inflation.value < 0.04


def test_p_values_are_valid_for_a_clean_model_with_awkward_signals():
    accused = []
    p_values = []
    for seed in range(30):
        world = World(seed, tasks=40, controls=40)
        signals = {
            "skewed": np.exp(world.noise() + world.length),
            "mostly zero": (world.noise() > 1.5) * 1.0,
            "often missing": np.where(world.noise() > world.is_control, np.nan, world.noise()),
            "constant": np.ones(80),
        }
        inference = world.infer(signals, seed=seed)
        accused.append(inference.is_accused)
        p_values.extend(inference.p_values[:40])
        if not inference.is_accused:
            assert not inference.flagged.any()
            assert inference.inflation.value == 0 < inference.inflation.high
            assert inference.corrected.value == pytest.approx(world.truth)
    assert sum(accused) <= 4
    assert 0.06 < np.mean(np.array(p_values) <= 0.1) < 0.125


def test_false_flags_keep_to_their_rate():
    shares = []
    for seed in range(12):
        world = World(seed, seen=30)
        flagged = world.infer({"signal": world.signal(3)}, np.full(200, np.nan), fdr=0.2).flagged
        assert flagged.sum() >= 20
        shares.append((flagged & ~world.is_seen).sum() / flagged.sum())
    assert 0.05 < np.mean(shares) <= 0.2


def test_useless_signals_do_not_drown_a_good_one():
    world = World(seen=40)
    signals = {"good": world.signal(2.5)} | {f"noise_{n}": world.noise() for n in range(8)}
    inference = world.infer(signals)
    assert world.auc(inference) > 0.9
    assert max(inference.weights, key=inference.weights.get) == "good"


def test_length_is_adjusted_for():
    world = World(seen=40)
    signal = world.signal(2.5) + 4 * world.length
    assert stats.auc_value(world.is_seen[:100], signal[:100]) < 0.8
    assert world.auc(world.infer({"signal": signal})) > 0.92


@pytest.mark.parametrize("seen", [0, 40])
@pytest.mark.parametrize("difference", ["length", "style"])
def test_controls_that_differ_somewhat_are_adjusted_for(difference, seen):
    world = World(seen=seen)
    if difference == "length":
        world.length += 1.2 * ~world.is_control
        confounder = world.length
    else:
        confounder = world.mark(0.8, 0.2)
    inference = world.infer({"signal": world.signal(6) + confounder})
    assert inference.fairness == "adjusted"
    assert inference.giveaways[0].feature == {"length": "length", "style": "has 'zu'"}[difference]
    assert inference.is_accused == bool(seen)


def test_controls_of_another_kind_give_evidence_and_no_verdict():
    world = World(seen=40)
    world.length += 8 * world.mark(1, 0)
    inference = world.infer({"signal": world.signal()})
    assert inference.fairness == "unfair"
    assert inference.blind_auc.value > 0.99
    assert (inference.p_value, inference.corrected.value) == (None, None)
    assert not inference.flagged.any()
    assert world.auc(inference) > 0.9


@pytest.mark.parametrize(("tasks", "controls"), [(30, 0), (30, 4), (1, 30), (1, 0)])
def test_too_few_tasks_or_controls_give_a_ranking_alone(tasks, controls):
    world = World(tasks=tasks, controls=controls, seen=1)
    inference = world.infer({"signal": world.signal(10)})
    assert (inference.fairness, inference.p_value) == ("unchecked", None)
    assert inference.seen_score.argmax() == 0


def test_a_signal_that_the_controls_lack_is_no_evidence():
    world = World()
    one_sided = np.where(world.is_control, np.nan, world.noise() + 5)
    assert world.infer({"one_sided": one_sided}).fairness == "unchecked"
    assert list(world.infer({"one_sided": one_sided, "other": world.noise()}).adjusted) == ["other"]


def test_a_model_that_recalls_nothing_gets_a_verdict():
    inference = World().infer({"signal": np.zeros(200)})
    assert (inference.p_value, inference.inflation.value) == (1, 0)


def test_more_tasks_detect_a_smaller_leak():
    shares = []
    for size in (20, 300):
        world = World(tasks=size, controls=size)
        shares.append(world.infer({"signal": world.noise()}).detectable_share)
    assert shares[0] > 0.25 > 0.15 > shares[1]


def test_peers_say_which_seen_tasks_are_solved_anyway(checkout):
    table = checkout.parent / "shared/data/verdicts/mbpp.csv"
    if not table.exists():
        pytest.skip("needs the table of published verdicts in ../shared/data")
    with table.open() as stream:
        verdicts = np.array([row[1:] for row in csv.reader(stream)][1:], dtype=float)
    errors = []
    aucs = []
    for model in range(0, verdicts.shape[1], 10):
        world = World(model, tasks=len(verdicts), controls=150, seen=113)
        shuffled = np.vstack([world.random.permutation(verdicts), np.full((150, 59), np.nan)])
        real = shuffled[:, model]
        inference = world.infer(
            {"detector": world.signal(1.81)},
            np.where(world.is_seen, 1, real),
            peers=np.delete(shuffled, model, axis=1),
        )
        aucs.append(stats.auc_value(real[:113], inference.solve_chance[:113]))
        errors.append([inference.corrected.value - np.nanmean(real), (1 - real[:113]).sum() / 378])
    assert np.mean(aucs) > 0.8
    corrected_error, raw_error = np.abs(errors).mean(0)
    assert corrected_error < raw_error / 2
