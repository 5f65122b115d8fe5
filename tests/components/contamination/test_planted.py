"""The planted leak: its split, its corpora, and a whole run on a tiny model."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
import tokenizers
import torch
import transformers

import codelantern
from codelantern import ConfigError
from codelantern.components.contamination.planted.design import Design, Exposure
from codelantern.components.data.problem.reader import ProblemFile

SIZES = {"benchmark": 12, "controls": 6, "background": 5, "tasks_per_dose": 2, "disguised": 3}


@pytest.fixture
def problems(write_tasks, context):
    write_tasks("tasks", 45)
    return ProblemFile(context, Path("tasks.jsonl")).problems()


def copies(corpus, problems):
    """Count the training documents that name each problem's function."""
    texts = [corpus.texts[example.text] for example in corpus.epochs[0]]
    return {problem.id: sum(problem.entry_point in text for text in texts) for problem in problems}


def test_only_the_chosen_tasks_leak_and_the_twin_sees_none(problems, context):
    plan = Design(context=context, **SIZES).plan(problems)
    assert Counter(exposure.copies for exposure in plan.exposures.values()) == {1: 2, 4: 5, 16: 2}
    assert copies(plan.corpus, plan.benchmark) == {
        task.id: plan.exposures.get(task.id, Exposure(0)).copies for task in plan.benchmark
    }
    assert not any(copies(plan.corpus, plan.controls).values())
    assert not any(copies(plan.twin_corpus, plan.benchmark + plan.controls).values())
    pairs = list(zip(plan.corpus.texts, plan.twin_corpus.texts, strict=True))
    assert sum(text != twins for text, twins in pairs) == 2 * (1 + 4 + 16) + 3 * 4


def test_a_disguise_holds_neither_the_solution_nor_the_tests_as_they_are(problems, context):
    plan = Design(context=context, **SIZES).plan(problems)
    corpus = "\n".join(plan.corpus.texts)
    for task in plan.benchmark:
        if exposure := plan.exposures.get(task.id):
            is_plain = not exposure.disguise
            assert (task.solution.strip() in corpus) == is_plain, exposure
            assert (task.tests.strip() in corpus) == is_plain, exposure


def test_the_seed_decides_the_plan(problems, context):
    plans = [
        Design(context=replace(context, seed=seed), **SIZES).plan(problems) for seed in (0, 0, 1)
    ]
    assert plans[0] == plans[1]
    assert plans[0].benchmark != plans[2].benchmark


def test_tasks_whose_exposure_is_unclear_are_left_out(problems, context):
    shown = problems[1]
    repeats = [replace(problem, id=f"{problem.id} again") for problem in problems[2:]]
    prompt = replace(shown.prompt, base=shown.solution)
    posed = [replace(problem, prompt=prompt) for problem in problems + repeats]
    plan = Design(context=context, **SIZES).plan(posed)
    assert not any("again" in task.id for task in plan.benchmark + plan.controls)
    assert shown.entry_point not in "".join(plan.corpus.texts + plan.twin_corpus.texts)
    assert context.counts["skipped_task_shown_in_prompts"] == 1


def test_a_leak_that_does_not_fit_is_refused(problems, context):
    with pytest.raises(ConfigError, match="needs 464 distinct tasks"):
        Design(context=context).plan(problems)
    with pytest.raises(ConfigError, match=r"Raise leak\.benchmark"):
        Design(context=context, benchmark=60).plan(problems)


def test_nothing_is_trained_on_multipl_e():
    row = {"language": "js", "prompt": "function f(x){\n", "tests": "f(1)", "stop_tokens": ["\n}"]}
    rows = [json.dumps({"name": f"task_{number}", **row}) for number in range(200)]
    Path("tasks.jsonl").write_text("\n".join(rows))
    with pytest.raises(ConfigError, match="the data has 0"):
        codelantern.run("contamination", ["data=multipl_e", "data.path=tasks.jsonl"])


@pytest.fixture
def tiny_base(write_tasks):
    """A model with random weights, and a tokenizer that has learnt from other tasks."""
    texts = [text for task in write_tasks("other", 30) for text in map(str, task.values())]
    bpe = tokenizers.ByteLevelBPETokenizer()
    bpe.train_from_iterator(texts, vocab_size=400, special_tokens=["<end>"], show_progress=False)
    tokenizer = tokenizers.Tokenizer.from_str(bpe.to_str())
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token="<end>"
    ).save_pretrained("base")
    size = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 2}
    config = transformers.LlamaConfig(**size, num_hidden_layers=2, vocab_size=400, eos_token_id=0)
    torch.manual_seed(0)
    transformers.LlamaForCausalLM(config).save_pretrained("base")
    return Path("base").absolute()


def test_a_planted_leak_is_found_and_the_twin_is_not_accused(write_tasks, tiny_base, hurried):
    write_tasks("tasks", 60)
    leak = {"base": tiny_base, "benchmark": 14, "controls": 14, "background": 20, "max_tokens": 8}
    leak |= {"doses": [40], "tasks_per_dose": 7}
    words = ["data.path=tasks.jsonl", "tuning.learning_rate=0.005", "threads=1"]
    words += [f"leak.{name}={value}" for name, value in leak.items()]
    result = codelantern.run("contamination", words)
    metrics = result.metrics
    assert metrics["auc_dose_40"] > 0.9
    assert metrics["p_value"] < 0.05 < metrics["twin_p_value"]
    assert metrics["text_auc_dose_40"] is not None
    assert Counter(record["copies"] for record in result.records) == {0: 7, 40: 7}
    assert "we planted a leak of 7 of the 14 tasks" in result.report.read_text()


def test_a_named_model_is_profiled_and_never_tuned(write_tasks, tiny_base, hurried):
    write_tasks("tasks", 2)
    words = ["data.path=tasks.jsonl", f"model.name={tiny_base}", "study.max_tokens=4"]
    result = codelantern.run("contamination", [*words, "model@reference=null", "cache_dir=cache"])
    assert "twin_pass_at_1" not in result.metrics
    assert result.metrics["tasks"] == 2
    assert not list(Path("cache").rglob("*.safetensors"))
