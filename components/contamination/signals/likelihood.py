"""How likely a model finds a task's statement, solution and tests, alone and against another."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import ClassVar

from codelantern.components.contamination.document import Document
from codelantern.components.contamination.signals import Calls, Reading, Subject, Task
from codelantern.components.models.backend import Backend, Failure, Passage, abilities
from codelantern.components.models.calls import Caller
from codelantern.context import Context
from codelantern.registry import register

_NO_SCORES = "a model that gives log-probabilities"


@register("signal", "likelihood")
@dataclass(frozen=True)
class PartLikelihood:
    """The likelihood of a task's statement, solution and tests."""

    needs_scores: ClassVar[bool] = True

    def lacks(self, subject: Subject) -> str:
        return "" if abilities(subject.model).scores else _NO_SCORES

    def calls(self, documents: Sequence[Document], subject: Subject, context: Context) -> Calls:
        return [(Caller(subject.model, context), _passages(documents))]

    def read(self, tasks: Sequence[Task], subject: Subject, context: Context) -> list[Reading]:
        return [
            Reading({f"likelihood_{part}": value for part, value in parts.items()})
            for parts in _likelihoods(subject.model, tasks, context)
        ]


@register("signal", "ratio")
@dataclass(frozen=True)
class LikelihoodRatio:
    """The likelihood of each part of a task, over that under a reference model."""

    needs_scores: ClassVar[bool] = True

    def lacks(self, subject: Subject) -> str:
        if not abilities(subject.model).scores:
            return _NO_SCORES
        return "" if subject.reference else "a reference model"

    def calls(self, documents: Sequence[Document], subject: Subject, context: Context) -> Calls:
        models = filter(None, (subject.model, subject.reference))
        return [(Caller(model, context), _passages(documents)) for model in models]

    def read(self, tasks: Sequence[Task], subject: Subject, context: Context) -> list[Reading]:
        reference = subject.reference
        assert reference
        of_model, of_reference = context.gather(
            lambda: _likelihoods(subject.model, tasks, context),
            lambda: _likelihoods(reference, tasks, context),
        )
        return [
            Reading(
                {f"ratio_{part}": parts[part] - usual[part] for part in parts if part in usual},
                {f"reference_{part}": value for part, value in usual.items()},
            )
            for parts, usual in zip(of_model, of_reference, strict=True)
        ]


def _passages(documents: Sequence[Document]) -> list[Passage]:
    return [Passage(text=document.text) for document in documents]


def _likelihoods(model: Backend, tasks: Sequence[Task], context: Context) -> list[dict[str, float]]:
    """Return the mean log-probability of each part of each task. Blanks are not scored."""
    caller = Caller(model, context)
    documents = [task.document for task in tasks]
    replies = caller.score(_passages(documents), f"Scoring with {caller.name}", split=True)
    likelihoods = []
    for document, reply in zip(documents, replies, strict=True):
        parts = {}
        if not isinstance(reply, Failure):
            tokens = list(zip(reply.starts, reply.ends, reply.log_probabilities, strict=True))
            for part, (first, last) in document.spans.items():
                logs = [
                    log
                    for start, end, log in tokens
                    if first < end <= last and document.text[start:end].strip()
                ]
                if logs:
                    parts[part] = fmean(logs)
        likelihoods.append(parts)
    return likelihoods
