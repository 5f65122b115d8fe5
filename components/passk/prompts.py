"""Turn problems into requests for a model, and its answers into samples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from codelantern.components.code.replies import Continuation
from codelantern.components.data.problem import Problem
from codelantern.components.models.backend import Completion, Failure, Manner, Request
from codelantern.components.models.replies.extraction import (
    continued,
    extract_code,
    solution_reader,
)
from codelantern.components.models.sampling import Sampling, check_sampling
from codelantern.components.models.templates import check_template, render
from codelantern.components.passk.samples import Sample, read_by_harness

#: The fields of a problem that a template gets. Neither the tests nor the solution is among them.
TEMPLATE_FIELDS = ("statement", "stub", "examples", "entry_point", "language")
MAX_TOKENS = 1024
TOP_P = 0.95
#: The temperature for more than one sample, unless one is set.
_SAMPLING_TEMPERATURE = 0.8
_AS_A_SCRIPT = "Write a whole program, which reads standard input and writes standard output."

CHAT_PROMPT = """\
Solve this task in {{ language | capitalize }}.
{% if statement %}

{{ statement | trim }}
{% endif %}
{% if stub %}

Complete this code:
```{{ language }}
{{ stub | trim }}
```
{% elif entry_point and entry_point not in examples %}

Call it `{{ entry_point }}`.
{% endif %}
{% if examples %}

It must pass:
```{{ language }}
{{ examples | trim }}
```
{% endif %}

Reply with the whole solution in one code block.
"""
BASE_PROMPT = """\
{% if statement or examples %}
{{ '/*' if language == 'java' else '\"\"\"' }}
{{ (statement | trim ~ '\\n' ~ examples) | trim }}
{{ '*/' if language == 'java' else '\"\"\"' }}
{% endif %}
{{ stub }}
"""


@dataclass(frozen=True)
class Prompting:
    """How problems are posed: in which style and words, and how replies are sampled."""

    #: Ask in a chat message, or have a base model continue the stub.
    style: Manner
    sampling: Sampling = field(default_factory=Sampling)
    max_tokens: int = MAX_TOKENS
    chat_prompt: str = CHAT_PROMPT
    base_prompt: str = BASE_PROMPT

    def requests(self, problems: Sequence[Problem]) -> list[Request]:
        """Return a request for each sample, one problem after another."""
        return [
            request
            for problem in problems
            for request in self.sampling.requests(self._request(problem))
        ]

    def samples(
        self, problems: Sequence[Problem], answers: Sequence[Completion | Failure]
    ) -> list[Sample]:
        """Read the code in the answers to `requests`."""
        places = ((problem, index) for problem in problems for index in range(self.sampling.n))
        return [
            self._sample(problem, index, answer)
            for (problem, index), answer in zip(places, answers, strict=True)
        ]

    def _request(self, problem: Problem) -> Request:
        if self.style == "chat":
            return Request(messages=self._messages(problem), max_tokens=self.max_tokens)
        continuation = solution_reader(problem.language).continuation(problem.stub)
        if problem.stdio:  # a script goes on through its top-level calls
            continuation = Continuation(stop=('\n"""', "\n```"), prompt_ending="\n")
        if self._takes_usual_prompt(problem):
            prompt = problem.prompt.base
            if problem.prompt.stop:
                continuation = Continuation(stop=problem.prompt.stop)
        else:
            prompt = render("study.base_prompt", self.base_prompt, **_template_values(problem))
            prompt += continuation.prompt_ending
        return Request(
            prompt=prompt,
            stop=continuation.stop,
            until=continuation.until,
            max_tokens=self.max_tokens,
        )

    def _messages(self, problem: Problem) -> tuple[tuple[str, str], ...]:
        if not self._takes_usual_prompt(problem):
            message = render("study.chat_prompt", self.chat_prompt, **_template_values(problem))
            return (("user", message),)
        system = (("system", problem.prompt.system),) if problem.prompt.system else ()
        return (*system, ("user", problem.prompt.chat))

    def _sample(self, problem: Problem, index: int, answer: Completion | Failure) -> Sample:
        if isinstance(answer, Failure):
            return Sample(problem, index, reply="", code=None)
        code = self._code(problem, answer.text) if answer.text.strip() else ""
        return Sample(problem, index, answer.text, code, cut_off=answer.finish_reason == "length")

    def _code(self, problem: Problem, text: str) -> str:
        is_base = self.style == "base"
        code = read_by_harness(problem, text, "completion" if is_base else "reply")
        if code is not None:
            return code
        if is_base:
            text = continued(self._ending_stub(problem), text)
        return extract_code(
            text, language=problem.language, entry_point=problem.entry_point, stub=problem.stub
        )

    def _ending_stub(self, problem: Problem) -> str:
        """Return the stub as a base model's prompt ended with it, or "" if it did not."""
        if not self._takes_usual_prompt(problem):
            return problem.stub.rstrip()
        return next(filter(problem.prompt.base.endswith, (problem.stub, problem.stub.rstrip(), "")))

    def _takes_usual_prompt(self, problem: Problem) -> bool:
        """Return whether its benchmark has a prompt, and the user has given no template."""
        if self.style == "chat":
            return bool(problem.prompt.chat) and self.chat_prompt == CHAT_PROMPT
        return bool(problem.prompt.base) and self.base_prompt == BASE_PROMPT


def usual_temperature(n: int) -> float:
    """Return the temperature at which `n` samples are drawn, unless one is set."""
    return _SAMPLING_TEMPERATURE if n > 1 else 0.0


def usual_max_tokens(problems: Sequence[Problem]) -> int:
    """Return the limit on a reply, unless one is set: ours, or a benchmark's higher one."""
    return max(MAX_TOKENS, *(problem.prompt.max_tokens for problem in problems))


def _template_values(problem: Problem) -> dict[str, str]:
    values = {name: getattr(problem, name) for name in TEMPLATE_FIELDS}
    if problem.stdio:
        values["statement"] = f"{problem.statement.rstrip()}\n\n{_AS_A_SCRIPT}"
    return values


def check_settings(settings: dict[str, Any]) -> None:
    """Refuse a study's prompt templates or sampling settings if they cannot work."""
    for name in ("chat_prompt", "base_prompt"):
        check_template(f"study.{name}", settings[name], TEMPLATE_FIELDS)
    check_sampling(settings["temperature"], settings["n"])
