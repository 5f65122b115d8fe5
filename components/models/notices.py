"""Counts and warnings about a model's answers, which are the same in every study."""

from collections.abc import Iterable

from codelantern.components.models.backend import Completion, Failure, Likelihood
from codelantern.components.models.replies.reasoning import split_reply
from codelantern.context import COUNTING, Context

#: A run's warnings quote this many reasons for a model's failed calls. The log has them all.
_MOST_REASONS = 3


def note(
    model: str, results: Iterable[Completion | Likelihood | Failure], context: Context
) -> None:
    """Add what was wrong with these results, cached or new, to the run's counts and warnings."""
    with COUNTING:
        for result in results:
            if result.truncated:
                context.counts["truncated_prompt"] += 1
            if isinstance(result, Failure):
                context.counts["failed_model_call"] += 1
                _warn_of_failure(model, result, context)
            elif isinstance(result, Completion):
                _note_completion(model, result, context)


def is_used_up(completion: Completion) -> bool:
    """Return whether the token limit ended a reply while the model was still reasoning."""
    if completion.used_up or completion.finish_reason != "length":
        return completion.used_up
    answer, has_reasoning = split_reply(completion.text)
    return has_reasoning and not answer.strip()


def _note_completion(model: str, completion: Completion, context: Context) -> None:
    if is_used_up(completion):
        context.counts["truncated_by_reasoning"] += 1
        _warn(
            f"Some replies of {model} were cut off while it was still reasoning, and count as "
            "having no answer. Raise the model's reasoning_tokens, or set its thinking=false.",
            context,
        )
    if completion.dropped:
        _warn(
            f"{model} does not take the run's {' or '.join(completion.dropped)}, and used its own. "
            "So the settings in this report are not all the ones that it ran with.",
            context,
        )


def _warn_of_failure(model: str, failure: Failure, context: Context) -> None:
    opening = f"A call to {model} failed: "
    if sum(warning.startswith(opening) for warning in context.warnings) < _MOST_REASONS:
        _warn(opening + failure.reason, context)


def _warn(warning: str, context: Context) -> None:
    if warning not in context.warnings:
        context.warnings.append(warning)
