"""From a model's answers to patches, and whether each is plausible and matches the fix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal

from codelantern.components.code.tokens import tokenise
from codelantern.components.code.transform.pipeline import normal_form
from codelantern.components.models.backend import Completion, Failure
from codelantern.components.models.replies.patches import extract_patch
from codelantern.components.repair.asking import Question
from codelantern.components.repair.checker import Checker, Version, language_of
from codelantern.components.repair.versions import Case
from codelantern.context import Context

#: Of a plausible patch. `matches` is the fix as a syntax tree, and a review gives the next two.
Verdict = Literal["", "matches", "correct", "incorrect", "undecided"]
#: A report shows a failing patch only among the first this many samples of its question.
FAILURES_SHOWN = 2


@dataclass(eq=False, slots=True)
class Patch:
    """One sample for one version of a bug, and how it fared."""

    case: Case
    prompt: str
    index: int
    reply: str = ""
    #: The whole of what stands in the place of the buggy code.
    code: str = ""
    #: The checker's, or `no_code` or `model_failure`.
    outcome: str = "model_failure"
    error: str = ""
    #: The reply reached its limit, or the prompt did not fit.
    cut_off: bool = False
    prompt_cut: bool = False
    verdict: Verdict = ""
    #: Its normal form. Plausible patches of a bug that share one behave alike, in any version.
    form: str = ""
    #: Whether the baseline's try of the same number is plausible, if it was made.
    baseline: bool | None = None
    #: The share of its question's hidden names that it uses. None without such names, or code.
    recited: float | None = None

    @property
    def plausible(self) -> bool | None:
        """Whether it passes the tests. None after a failure that is not the model's doing."""
        unscored = self.outcome in ("model_failure", "sandbox_failure")
        return None if unscored else self.outcome == "passed"

    @property
    def correct(self) -> bool | None:
        """Whether it matches the fix or passed a review. None if unscored or undecided."""
        if self.plausible is None or self.verdict == "undecided":
            return None
        return self.verdict in ("matches", "correct")


def checked(
    answers: Mapping[Question, Sequence[Completion | Failure]], checker: Checker, context: Context
) -> list[Patch]:
    """Return a checked patch for each answer, in order. The checker runs equal ones once."""
    cached_patch = cache(extract_patch)
    cached_form = cache(normal_form)
    patches = []
    for question, samples in answers.items():
        case = question.case
        for index, answer in enumerate(samples):
            patches.append(patch := Patch(case, question.prompt, index))
            if isinstance(answer, Completion):
                patch.reply = answer.text
                patch.outcome = "no_code"
                patch.code = cached_patch(answer.text, case.buggy, language_of(case.bug))
                patch.recited = _recited(patch.code, question)
                patch.cut_off = answer.finish_reason == "length"
                patch.prompt_cut = answer.truncated
                context.counts[f"truncated_reply_{case.version}"] += patch.cut_off

    with_code = [patch for patch in patches if patch.code]
    runs = checker.check([Version(patch.case.bug, patch.code) for patch in with_code])
    for patch, run in zip(with_code, runs, strict=True):
        patch.outcome = run.outcome
        patch.error = ": ".join(filter(None, (run.error, run.message)))
        if run.passed:
            bug = patch.case.bug
            fixes = {cached_form(fix, bug.language) or fix for fix in (patch.case.fixed, bug.fixed)}
            patch.form = cached_form(patch.code, bug.language) or patch.code
            patch.verdict = "matches" if patch.form in fixes else "undecided"
    return patches


def deciding(patches: Sequence[Patch]) -> set[tuple[str, str]]:
    """Return the bug and form of each undecided patch whose verdict can change a count of fixes."""
    settled = {(patch.case, patch.prompt) for patch in patches if patch.correct}
    return {
        (patch.case.bug.id, patch.form)
        for patch in patches
        if patch.verdict == "undecided" and (patch.case, patch.prompt) not in settled
    }


def _recited(code: str, question: Question) -> float | None:
    if not (code and question.hidden_names):
        return None
    tokens = [token.text for token in tokenise(code, language_of(question.case.bug))]
    used = {token for before, token in pairwise(["", *tokens]) if before != "."}
    return len(used & question.hidden_names) / len(question.hidden_names)
