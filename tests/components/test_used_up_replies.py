"""Every study counts a reply that reasoning used up as cut off, and never as a failed call."""

import json
from pathlib import Path

import pytest

USED_UP = {
    "choices": [{"message": {"content": None, "reasoning": "Hm"}, "finish_reason": "length"}],
    "usage": {"prompt_tokens": 10, "completion_tokens": 2},
}
TESTS = "assert add(1, 2) == 3"
ADD = "def add(a, b):\n    return a + b\n"
TASK = {"id": "a", "statement": "Add two numbers.", "entry_point": "add", "tests": TESTS}
BUG = {
    "id": "a",
    "language": "python",
    "buggy": ADD.replace("+", "-"),
    "fixed": ADD,
    "tests": TESTS,
}
FILES = {
    "bank.jsonl": json.dumps(TASK | {"concepts": ["sums"], "difficulty": "easy", "solution": ADD}),
    "bugs.jsonl": json.dumps(BUG),
    "scripts.csv": "input,expected\nWhat is 1 + 2?,3\n",
    "mine/a.py": 'def home():\n    # Where the user lives\n    path = "here"\n',
    "others/b/b.py": 'colour = "red"\nsize = 1\n',
}
ONE_VISIT = "phase1.max_visits=1 phase2.until=0 phase3.variations=0"


@pytest.mark.parametrize(
    ("words", "role", "expected"),
    [
        (
            "experiment=prompts data.path=scripts.csv study.repeats=1 study.timed=0 "
            "study.templates={plain:'{{input}}'}",
            "model",
            {"truncated_reasoning": 1},
        ),
        (
            "experiment=repair data.path=bugs.jsonl study.n=1 study.baseline=false",
            "model",
            {"truncated_reply_original": 1},
        ),
        (f"experiment=bench_lite data.path=bank.jsonl {ONE_VISIT}", "model", {"success": 0}),
        ("experiment=audit_repo data.path=mine study.controls=others", "model", {}),
        ("experiment=score_judge", "judge", {}),
    ],
)
def test_a_study_counts_it_and_warns(cli, scripted, words, role, expected):
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    preset = "model=openai" if role == "model" else f"model@{role}=openai"
    model = [f"{role}.name=m", f"{role}.revision=1", f"{role}.base_url={scripted(USED_UP).url}"]
    status, output = cli(*words.split(), preset, *model, "run_dir=run", "threads=1")
    assert status == 0, output
    assert "still reasoning" in " ".join(output.split())
    metrics = json.loads(Path("run/metrics.json").read_text())
    assert expected.items() <= metrics.items()
    assert any(count for name, count in metrics.items() if name.endswith("by_reasoning"))
    assert not any(count for name, count in metrics.items() if name.startswith("failed_"))
