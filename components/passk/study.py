"""How often does a model solve a fixed set of problems? Sample, run the tests, estimate pass@k."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from codelantern.components.data.problem import Problem, Problems
from codelantern.components.data.problem.benchmarks import Benchmark
from codelantern.components.data.problem.selection import draw
from codelantern.components.models.backend import Backend, Remote
from codelantern.components.models.calls import Caller
from codelantern.components.models.forecast import forecast
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.components.models.replies.extraction import Extract
from codelantern.components.models.sampling import (
    MaxTokens,
    SampleCount,
    Sampling,
    StyleSetting,
    Temperature,
    TopP,
    resolve_style,
)
from codelantern.components.passk import prompts
from codelantern.components.passk.prompts import Prompting
from codelantern.components.passk.samples import Sample, read_samples
from codelantern.components.sandbox.programs import Sandbox
from codelantern.context import Context
from codelantern.errors import ConfigError, Stopped
from codelantern.findings import Findings, plural
from codelantern.marks import Input
from codelantern.registry import register

if TYPE_CHECKING:
    from codelantern.components.passk.measure import Verdict

#: It is not in the experiment's preset, since checking that would ask the hub even to grade a file.
_DEFAULT_MODEL = ("HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951")
# The quick look is what a run on the embedded bank takes, unless it is given `tasks`.
_QUICK_DIFFICULTIES = ("very_easy", "easy")
_QUICK_TASKS = 10
_QUICK_SAMPLES = 3
_QUICK_TOKENS = 160

Count = Annotated[int, Field(ge=1)]
Counts = Annotated[
    tuple[Count, ...], BeforeValidator(lambda given: [given] if isinstance(given, int) else given)
]


@register("study", "passk")
@dataclass(frozen=True)
class PassAtK:
    """Measure pass@k on a named benchmark or your problems, for a model or a file of samples."""

    context: Context
    data: Problems
    model: Backend
    sandbox: Sandbox
    #: Samples to grade, in place of the model's.
    samples: Annotated[Path | None, Input()] = None
    #: When to take their code out of a reply. `auto` is where it does not parse as it stands.
    extract: Extract = "auto"
    #: How many tasks to draw. By default all of data.path, or a quick look at the embedded bank.
    tasks: Count | Literal["all"] | None = None
    #: Samples for each task. By default 1, or 3 in the quick look.
    n: SampleCount | None = None
    ks: Counts = (1, 3, 5, 10, 100)
    #: By default 0 for one sample, and 0.8 for more.
    temperature: Temperature | None = None
    top_p: TopP = prompts.TOP_P
    #: By default 1,024 or a benchmark's higher limit, or 160 for a local model in the quick look.
    max_tokens: MaxTokens | None = None
    #: Ask in a chat message, or have a base model continue the stub.
    style: StyleSetting = "auto"
    chat_prompt: str = prompts.CHAT_PROMPT
    base_prompt: str = prompts.BASE_PROMPT

    @staticmethod
    def preflight(settings: dict[str, Any]) -> None:
        """Refuse a template or sampling settings that cannot work."""
        prompts.check_settings(settings)

    def run(self) -> Findings:
        """Choose the tasks, measure them, and write up the result."""
        from codelantern.components.passk import measure, metrics, report

        context = self.context
        if self.samples:
            problems, samples = self._read_samples(self.samples)
            results = measure.measure_samples(problems, samples, self.sandbox, context)
            by_id = {verdict.sample.id: verdict for task in results for verdict in task.verdicts}
            verdicts = [by_id[sample.id] for sample in samples]
            source = self.samples.name
            method = _describe_extraction(samples)
        else:
            problems = self._problems_to_pose()
            results = measure.measure_model(
                problems, self._model, self.sandbox, context, self._prompting
            )
            verdicts = [verdict for task in results for verdict in task.verdicts]
            source = Caller(self._model, context).name
            method = self._describe_sampling()

        for verdict in verdicts:
            _record(verdict, context)
        if not any(result.scored for result in results) and not all(
            result.left_out for result in results
        ):
            raise Stopped(
                f"No sample could be scored. See {context.folder}/run.log, and run again."
            )
        summary = metrics.summarise(results, self.ks)
        return report.findings(source, method, results, summary, context.counts)

    def forecast(self) -> list[str]:
        """Say what a run would do, and what its model calls would cost."""
        if isinstance(self.data, Benchmark) and (pending := self.data.pending_downloads()):
            return [f"It will first download {url}." for url in pending]
        if self.samples:
            problems, samples = self._read_samples(self.samples)
            size = f"{plural(len(samples), 'sample')} of {plural(len(problems), 'task')}"
            return [f"It will grade {size}, and call no model.", *self._notes()]
        problems = self._problems_to_pose()
        calls = Caller(self._model, self.context), self._prompting.requests(problems)
        return [
            f"It will pose {plural(len(problems), 'task')}. {self._describe_sampling()}",
            *self._notes(),
            *forecast([calls]),
        ]

    def _notes(self) -> list[str]:
        counts = [f"{name}: {count:,}" for name, count in self.context.counts.items() if count]
        return [*self.context.warnings, *counts]

    def _with_tests(self, problems: Sequence[Problem]) -> list[Problem]:
        tested = [problem for problem in problems if problem.has_tests]
        self.context.counts["skipped_task_without_tests"] += len(problems) - len(tested)
        if not tested:
            raise ConfigError("No problem in data.path has tests. Put them in the column 'tests'.")
        return tested

    def _problems_to_pose(self) -> list[Problem]:
        tested = self._with_tests(self.data.problems())
        posable = [problem for problem in tested if (problem.statement + problem.stub).strip()]
        self.context.counts["skipped_task_without_statement"] += len(tested) - len(posable)
        if not posable:
            raise ConfigError("No problem in data.path has a 'statement' or a 'stub'. Add one.")
        return self._draw(posable)

    def _read_samples(self, path: Path) -> tuple[list[Problem], list[Sample]]:
        """Return the tasks that have tests and samples, and their samples in the file's order."""
        context = self.context
        problems = self.data.problems()
        tested = self._with_tests(problems)
        if not self._is_model_unnamed:
            context.warnings.append("study.samples is graded, and the model is not used.")
        encoding = getattr(self.data, "encoding", None)
        samples = read_samples(path, problems, self.extract, context, encoding)
        sampled_ids = {sample.problem.id for sample in samples}
        sampled = [problem for problem in tested if problem.id in sampled_ids]
        context.counts["skipped_task_without_samples"] += len(tested) - len(sampled)
        if not sampled:
            raise ConfigError("No task in study.samples has tests. Add them to data.path.")
        drawn = {problem.id: problem for problem in self._draw(sampled)}
        kept = [sample for sample in samples if sample.problem.id in drawn]
        context.counts["skipped_sample_of_skipped_task"] += len(samples) - len(kept)
        return list(drawn.values()), kept

    def _draw(self, problems: list[Problem]) -> list[Problem]:
        """Draw `tasks` problems, or those of the quick look."""
        pool = problems
        limit = self.tasks if isinstance(self.tasks, int) else len(problems)
        if self._is_quick:
            easier = [problem for problem in problems if problem.difficulty in _QUICK_DIFFICULTIES]
            pool = easier or problems
            limit = _QUICK_TASKS
        drawn = draw(pool, limit, self.context)
        self.context.counts["skipped_task_not_drawn"] += len(problems) - len(drawn)
        return drawn

    def _describe_sampling(self) -> str:
        prompting = self._prompting
        description = (
            f"Each task gets {plural(prompting.sampling.n, 'sample')} of up to "
            f"{prompting.max_tokens:,} "
            f"tokens, {prompting.sampling.describe()}, with study.style={prompting.style}."
        )
        if self._is_quick:
            description += (
                " This is a quick look at a few of the embedded bank's easier tasks, which are "
                "model-written. For the whole bank, set study.tasks=all."
            )
        return description

    @property
    def _is_quick(self) -> bool:
        return getattr(self.data, "is_embedded", False) and not self.tasks and not self.samples

    @property
    def _is_model_unnamed(self) -> bool:
        return isinstance(self.model, HuggingFace) and self.model.name is None

    @cached_property
    def _model(self) -> Backend:
        if isinstance(self.model, HuggingFace) and self._is_model_unnamed:
            name, revision = _DEFAULT_MODEL
            return replace(self.model, name=name, revision=self.model.revision or revision)
        return self.model

    @cached_property
    def _prompting(self) -> Prompting:
        """The sampling settings, with a default in place of each that was left open."""
        n = self.n or (_QUICK_SAMPLES if self._is_quick and self.temperature != 0 else 1)
        temperature = self.temperature
        if temperature is None:
            temperature = prompts.usual_temperature(n)
        is_short = self._is_quick and not isinstance(self._model, Remote)
        max_tokens = _QUICK_TOKENS if is_short else prompts.usual_max_tokens(self.data.problems())
        return Prompting(
            resolve_style(self.style, self._model),
            Sampling(n=n, temperature=temperature, top_p=self.top_p, seed=self.context.seed),
            self.max_tokens or max_tokens,
            self.chat_prompt,
            self.base_prompt,
        )


def _describe_extraction(samples: Sequence[Sample]) -> str:
    if extracted := sum(sample.extracted for sample in samples):
        return f"The code of {extracted:,} sample(s) was extracted from their text."
    return "Each sample was run as it stands in the file."


def _record(verdict: "Verdict", context: Context) -> None:
    sample = verdict.sample
    base = {"base_passed": verdict.base_passed} if sample.problem.harness.base_test else {}
    context.record(
        sample.id,
        sample.problem.id,
        task_id=sample.problem.id,
        passed=verdict.passed,
        **base,
        outcome=verdict.outcome,
        process=verdict.process,
        error=verdict.error,
        cut_off=sample.cut_off,
        language=sample.problem.language,
        code=sample.code,
        reply=sample.reply,
    )
