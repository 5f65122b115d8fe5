"""Generated tasks, and a scripted chat model whose skill and memory are known."""

import json
import random
import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest

import codelantern


def _task(id, draw):
    def word():
        return "".join(draw.choice("bdfgklmnprst") + draw.choice("aeiou") for _ in range(3))

    name, scaled, shifted = word(), word(), word()
    factor, term = draw.randrange(2, 99), draw.randrange(2, 99)
    asserts = [
        f"assert {name}({x}) == {x * factor + term}" for x in draw.sample(range(100, 999), 3)
    ]
    return {
        "id": id,
        "statement": f"Write a function to multiply a number by {factor} and add {term}.",
        "stub": f"def {name}(x):",
        "entry_point": name,
        "tests": "\n".join(asserts),
        "solution": f"def {name}(x):\n    {scaled} = {factor} * x\n"
        f"    {shifted} = {scaled} + {term}\n    return {shifted}\n",
        "concepts": ["even" if term % 2 == 0 else "odd"],
        "difficulty": "easy",
    }


@dataclass
class Student:
    """Recites the tasks that it has `seen`, and works out those whose factor `can_solve` takes."""

    seen: list[dict] = field(default_factory=list)
    can_solve: object = lambda factor: factor % 3 == 0

    def __call__(self, body):
        prompt = body["messages"][-1]["content"]
        if "<GAP>" in prompt:
            return self._fill(prompt)
        if "def " not in prompt:  # the question that tells whether a server is up
            return "Yes."
        for task in self.seen:
            if task["stub"] in prompt:
                return f"```python\n{task['solution']}```"
        name = re.findall(r"def (\w+)\(", prompt)[0]
        factor, term = map(int, re.findall(r"\d+", prompt)[:2])
        result = f"{term} + value * {factor}" if self.can_solve(factor) else "value"
        return f"```python\ndef {name}(value):\n    return {result}\n```"

    def _fill(self, prompt):
        line = next(line for line in prompt.split("\n\n", 1)[1].split("\n") if "<GAP>" in line)
        pattern = re.escape(line).replace("<GAP>", r"(\w+)").replace("MASK", r"\w+")
        for task in self.seen:
            match = re.search(pattern, task["solution"] + task["tests"])
            if match and task["stub"] in prompt:
                return match[1]
        return "result"


@pytest.fixture
def write_tasks():
    """Writes generated tasks to NAME.jsonl, and returns them. `change` may edit each one."""

    def write(name, count, change=lambda task, number: task):
        draw = random.Random(name)
        tasks = [change(_task(f"{name}/{number}", draw), number) for number in range(count)]
        Path(f"{name}.jsonl").write_text("".join(json.dumps(task) + "\n" for task in tasks))
        return tasks

    return write


@pytest.fixture
def student():
    return Student


@pytest.fixture
def served(scripted):
    """Starts a chat server for a script, and returns it with the words that point a run at it."""

    def serve(script):
        server = scripted(script=script)
        words = ["model=openai", "model.name=student", f"model.base_url={server.url}"]
        return server, [*words, f"model.revision={server.server_port}", "threads=1"]

    return serve


@pytest.fixture
def profile(served, hurried):
    """Runs the study on a scripted chat model. Without `variants`, no task is rewritten."""

    def run(script, *overrides, variants=False):
        roles = () if variants else ("other_names", "other_examples", "reworded", "new_input")
        dropped = [f"variant@{role}=null" for role in roles]
        return codelantern.run("contamination", [*served(script)[1], *dropped, *overrides])

    return run
