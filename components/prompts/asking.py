"""Turn what steps ask into model calls, and the results into answers."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from codelantern.components.models.backend import Completion, Failure, Passage, Request
from codelantern.components.models.calls import Caller, Work
from codelantern.components.models.notices import is_used_up
from codelantern.components.models.replies.reasoning import without_reasoning
from codelantern.components.models.sampling import Sampling
from codelantern.components.prompts.choosing import log_chances, read_choice
from codelantern.components.prompts.conversation import Answer, Ask

#: What is asked, and in which repeat.
Asked = tuple[Ask, int]


@dataclass
class Asker:
    """Asks one model, with the study's settings."""

    caller: Caller
    chat: bool
    choose: Literal["generate", "logprob"]
    sampling: Sampling
    max_tokens: int
    choice_tokens: int
    #: Whether the model has answered in this launch, and so is loaded.
    _is_warm: bool = field(default=False, init=False)

    def work(self, ask: Ask, repeat: int) -> Sequence[Work]:
        """Return the calls that answer a step: one request, or a passage for each choice."""
        if self._is_scored(ask):
            return [Passage(before=ask.prompt, text=f" {choice.id}") for choice in ask.step.choices]
        request = Request(max_tokens=self.choice_tokens if ask.step.choices else self.max_tokens)
        request = self.sampling.request(request, repeat)
        if self.chat:
            return [replace(request, messages=(("user", ask.prompt),))]
        return [replace(request, prompt=ask.prompt, stop=("\n\n", "\nUser:"))]

    def answers(self, asked: Sequence[Asked]) -> list[Answer | Failure]:
        """Answer all of these in one batch."""
        work = [self.work(ask, repeat) for ask, repeat in asked]
        requests = [call for calls in work for call in calls if isinstance(call, Request)]
        passages = [call for calls in work for call in calls if isinstance(call, Passage)]
        results: dict[Work, Any] = dict(zip(requests, self.caller.complete(requests), strict=True))
        results.update(zip(passages, self.caller.score(passages), strict=True))
        return [
            self._answer(ask, calls, [results[call] for call in calls])
            for (ask, _), calls in zip(asked, work, strict=True)
        ]

    def timed(self, asked: Asked) -> tuple[Answer | Failure, float | None]:
        """Return one answer with its seconds, unless it was cached, failed or loaded the model."""
        is_fresh = not any(self.caller.stored(call) for call in self.work(*asked))
        start = time.perf_counter()
        (answer,) = self.answers([asked])
        seconds = time.perf_counter() - start
        is_typical = is_fresh and self._is_warm and isinstance(answer, Answer)
        self._is_warm |= is_fresh
        return answer, seconds if is_typical else None

    def _is_scored(self, ask: Ask) -> bool:
        return self.choose == "logprob" and bool(ask.step.choices)

    def _answer(self, ask: Ask, calls: Sequence[Any], results: list[Any]) -> Answer | Failure:
        for result in results:
            if isinstance(result, Failure):
                return result
        if not self._is_scored(ask):
            return _read_completion(ask, results[0])
        if not all(likelihood.log_probabilities for likelihood in results):
            return Failure("the model gave no log-probability for an id")
        chances = log_chances([passage.text for passage in calls], results)
        best = ask.step.choices[chances.index(max(chances))]
        tokens = sum(likelihood.prompt_tokens for likelihood in results)
        return Answer(ask.step, str(best.id), best, tokens, written=str(best.id))


def _read_completion(ask: Ask, completion: Completion) -> Answer:
    """Read a completion without its reasoning, which no check, tool or later step may see."""
    text = without_reasoning(completion.text)
    cut_off = completion.finish_reason == "length"
    return Answer(
        ask.step,
        text.strip(),
        read_choice(text, ask.step.choices, cut_off) if ask.step.choices else None,
        completion.prompt_tokens,
        completion.completion_tokens,
        cut_off,
        written=completion.text.strip(),
        used_up=is_used_up(completion),
    )
