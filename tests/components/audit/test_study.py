"""The whole audit, with a real model that is trained here."""

import json
import re
import shutil
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
import yaml

import codelantern
from codelantern.components.models.backend import Failure
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.store.files import read_json


@pytest.fixture(scope="module")
def audit(small_audit, tmp_path_factory, hurry):
    cache = tmp_path_factory.mktemp("cache")

    def run(*overrides, in_full=False, words=small_audit):
        folders = [f"cache_dir={cache}", f"run_dir={tmp_path_factory.mktemp('run')}"]
        with nullcontext() if in_full else hurry():
            return codelantern.run("audit", [*words, "study.exposure=40", *folders, *overrides])

    return run


@pytest.fixture(scope="module")
def result(audit):
    return audit(in_full=True)


@pytest.fixture(scope="module")
def clean(audit, result):
    """The same in a hurry, to compare other hurried runs with."""
    return audit()


@pytest.fixture(scope="module")
def unexposed(audit):
    return audit("study.exposure=0")


def usage(result):
    return read_json(result.run_dir / "run.json")["usage"]


def paid(result):
    return usage(result)["models_trained"], usage(result)["model_calls"]


def test_members_are_found_and_the_blind_control_is_quiet(result):
    assert result.metrics["auc"] >= 0.9
    assert result.metrics["blind_auc_low"] < 0.5
    assert result.metrics["member_passes"] == 40
    assert usage(result)["models_trained"] == 1
    # One for each gap, and two to score each file.
    assert usage(result)["model_calls"] == sum(
        len(record["elements"]) + 2 for record in result.records
    )


def test_each_score_has_the_right_sign(result):
    for name in (
        "hit_share",
        "loss",
        "zlib",
        "min_k",
        "min_k_plus",
        "recall",
        "masked",
        "combined",
    ):
        assert result.metrics[f"{name}_auc"] > 0.8, name
    assert result.metrics["reference_auc"] is None


def test_the_records_give_the_metrics(result):
    from sklearn.metrics import roc_auc_score

    labels, scores = ([record[key] for record in result.records] for key in ("member", "score"))
    assert roc_auc_score(labels, scores) == pytest.approx(result.metrics["auc"])
    assert len({record["id"] for record in result.records}) == len(labels) == 32
    assert all(record["hit_rate_class"] is None for record in result.records)
    assert result.metrics["member_hit_rate_class"] is None


def test_the_model_is_an_ordinary_folder(result):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(result.run_dir / "model")
    tokenizer = AutoTokenizer.from_pretrained(result.run_dir / "model")
    assert model.config.vocab_size == len(tokenizer)
    assert len(tokenizer.encode("<fim_middle>")) == 1


@pytest.mark.parametrize(
    "change",
    [["matcher.threshold=90"], ["classifier=random_forest", "classifier.n_estimators=[5]"]],
)
def test_another_threshold_or_classifier_costs_nothing(audit, small_audit, result, change):
    other = audit(
        *change, words=[word for word in small_audit if not word.startswith("classifier.")]
    )
    assert paid(other) == (0, 0)
    assert usage(other)["cached_calls"] == usage(result)["model_calls"]


def test_without_exposure_nothing_is_found(unexposed):
    assert unexposed.metrics["auc_low"] <= 0.5
    assert "negative control" in unexposed.report.read_text()


def test_a_saved_model_can_be_trained_further(audit, result):
    further = audit(f"model.name={result.run_dir / 'model'}", "study.exposure=0")
    assert usage(further)["models_trained"] == 1
    assert further.metrics["auc"] >= 0.9
    assert further.metrics["reference_auc"] is not None  # the model before tuning


def test_a_model_without_the_members_is_a_good_reference(audit, unexposed):
    reference = unexposed.run_dir / "model"
    assert audit(f"reference.name={reference}").metrics["reference_auc"] > 0.8


def test_members_chosen_by_comments_fire_the_blind_control(audit, repositories, tmp_path):
    corpus = shutil.copytree(repositories, tmp_path / "corpus")
    for file in corpus.glob("repo*[02468]/*.py"):
        file.write_text(re.sub("#.*", "", file.read_text()))
    biased = audit(
        f"data.path={corpus}", "membership=comment_ratio", "study.exposure=0", in_full=True
    )
    assert biased.metrics["blind_auc_low"] > 0.5
    first = re.search("<p.*?>(.*?)</p>", biased.report.read_text())[1]
    assert first.startswith("The blind control fired")


def test_a_failed_call_is_no_miss(audit, result, monkeypatch):
    real = HuggingFace.stream

    def flaky(self, work):
        for index, result in real(self, work):
            yield index, Failure("down") if getattr(work[index], "prompt", "") == "def " else result

    monkeypatch.setattr(HuggingFace, "stream", flaky)
    partial = audit("study.max_tokens=11")
    assert partial.metrics["failed_model_call"] == 32
    assert all(record["hit_rate_function"] is None for record in partial.records)


def test_killed_in_training_it_resumes_to_the_same_result(
    small_audit, clean, launch, cli, wait_for, hurried
):
    command = ["experiment=audit", *small_audit, "study.exposure=40", "run_dir=r", "cache_dir=c"]
    first = launch(*command, PYTHONHASHSEED="1")
    wait_for(lambda: any(Path("c").rglob("last.ckpt")))
    first.kill()
    assert first.wait() == -9
    status, output = cli(*command)
    assert status == 0, output
    assert "Resuming training" in Path("r/run.log").read_text()
    for name in ("metrics.json", "records.jsonl", "model/model.safetensors"):
        assert Path("r", name).read_bytes() == (clean.run_dir / name).read_bytes()


def test_ddp_trains_in_two_processes(audit, result):
    parallel = audit("trainer=ddp_cpu", "tuning.batch_size=4")
    assert parallel.metrics["auc"] >= 0.9
    one, two = (
        json.loads((run.run_dir / "curves.jsonl").read_text().splitlines()[-1])
        for run in (result, parallel)
    )
    # Half the batch in each of two processes takes as many steps as the whole batch in one.
    assert two["step"] == one["step"]


def test_the_classifier_learns_without_noise_and_is_tested_with_it(audit, clean):
    noisy = audit("study.noise=1")
    assert paid(noisy) == (0, 0)
    # A file that had no hit to lose is scored as before only if the classifier is the same.
    hitless = [not any(gap["hit"] for gap in record["elements"]) for record in clean.records]
    before, after = (
        np.array([record["score"] for record in run.records]) for run in (clean, noisy)
    )
    assert any(hitless) and after[hitless] == pytest.approx(before[hitless])
    assert (noisy.metrics["sensitivity"], noisy.metrics["specificity"]) == (0, 1)
    assert noisy.metrics["gini_importance_variable"] == clean.metrics["gini_importance_variable"]
    hits = [gap["hit"] for record in clean.records for gap in record["elements"]]
    assert [("ignored" in gap) for record in noisy.records for gap in record["elements"]] == hits
    assert noisy.metrics["ignored_hits"] == sum(hits) > 0
    report = noisy.report.read_text()
    assert "Noise is on" in report and "filled no gap" not in report
    assert "Noise is on" not in clean.report.read_text()


def test_both_detectors_share_their_calls(audit, clean):
    lines = audit("clones=lcs", "clones.min_lines=1")
    tiling = audit("clones=tiling", "clones.against=own")
    assert (paid(lines), paid(tiling)) == ((0, 32), (0, 0))
    assert all(0 <= record["clone_score"] <= 1 for record in lines.records)
    assert (lines.metrics["clone_short_units"], tiling.metrics["clone_short_units"]) == (0, 32)
    assert "hands the baseline the labels" in lines.report.read_text()
    assert "hands the baseline the labels" not in tiling.report.read_text()
    assert lines.metrics["auc"] == clean.metrics["auc"] and "clone_auc" not in clean.metrics


def test_a_config_without_the_newer_keys_reruns(cli, clean, tmp_path, hurried):
    config = yaml.safe_load((clean.run_dir / "config.yaml").read_text())
    del config["clones"], config["study"]["noise"], config["study"]["noise_on"]
    (tmp_path / "old.yaml").write_text(yaml.safe_dump(config))
    status, output = cli("rerun", "old.yaml", "run_dir=again", f"cache_dir={config['cache_dir']}")
    assert status == 0, output
    assert read_json(tmp_path / "again/metrics.json") == clean.metrics
