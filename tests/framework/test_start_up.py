"""A run imports only the large libraries that it uses, and leaves its caller's collector alone."""

import gc
import json
import subprocess
import sys
from pathlib import Path

import pytest

import codelantern

LARGE = {"torch", "transformers", "sklearn", "wandb", "openai", "pytorch_lightning", "pyarrow"}
SCRIPT = """
import sys, codelantern
codelantern.run(sys.argv[1], sys.argv[2:])
print(*sys.modules)
"""


@pytest.mark.parametrize(
    "words",
    ["passk data.path=problems.jsonl study.samples=samples.jsonl", "score_design", "score_rubric"],
)
def test_a_run_without_a_model_imports_no_large_library(words):
    if Path("/dev/nvidiactl").exists():
        words += " model.device=cpu" * words.startswith("passk")
    problem = {"id": "one", "stub": "def one():", "tests": "assert one() == 1"}
    Path("problems.jsonl").write_text(json.dumps(problem))
    Path("samples.jsonl").write_text(json.dumps({"task_id": "one", "completion": "\n    return 1"}))
    command = [sys.executable, "-c", SCRIPT, *words.split()]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "codelantern.run.runner" in modules and not LARGE & set(modules)


def test_the_callers_collector_is_as_it_was():
    before = gc.get_threshold()
    gc.set_threshold(700)
    try:
        with pytest.raises(codelantern.ConfigError):
            codelantern.run("no_such_experiment")
        assert gc.get_threshold() == (700, *before[1:])
    finally:
        gc.set_threshold(*before)
