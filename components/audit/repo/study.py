"""Was this repository in the model's training data? Controls give the answer its error rate."""

import tempfile
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from codelantern.components.audit.classifiers import Classifier
from codelantern.components.audit.likelihoods import SCORES, if_named
from codelantern.components.audit.masking import Masking
from codelantern.components.audit.matchers import Matcher
from codelantern.components.audit.measure import Measurement
from codelantern.components.audit.prompting import GapPrompt
from codelantern.components.audit.repo import report, saved_classifier, sources
from codelantern.components.audit.repo.blind import blind_control
from codelantern.components.audit.repo.features import MeasuredFile, measure_files, planned_work
from codelantern.components.audit.repo.selection import Selection, Spool
from codelantern.components.audit.repo.verdict import Verdict, all_scores
from codelantern.components.data.corpus import Corpus
from codelantern.components.models.backend import Backend, Remote, abilities
from codelantern.components.models.forecast import forecast
from codelantern.context import Context
from codelantern.errors import ConfigError, Stopped
from codelantern.findings import Findings
from codelantern.marks import Input
from codelantern.registry import register

_USAGE = "codelantern experiment=audit_repo data.path=REPO study.controls=DIR model.name=MODEL"
Score = Literal[
    "auto",
    "combined",
    "hit_share",
    "loss",
    "zlib",
    "min_k",
    "min_k_plus",
    "reference",
    "recall",
    "masked",
]


def _day(value: Any) -> Any:
    if isinstance(value, int | float):  # which would be read as seconds since 1970
        raise ValueError("write the day as YYYY-MM-DD")
    return value


@register("study", "audit_repo")
@dataclass(frozen=True)
class RepositoryAudit:
    """Test whether a model was trained on a repository, against ones that it cannot have seen."""

    context: Context
    data: Corpus
    model: Backend
    masking: Masking
    matcher: Matcher
    classifier: Classifier
    reference: Backend | None = None
    #: Repositories that the model cannot have seen. With a cutoff, git clones.
    controls: Annotated[Path | None, sources.reads_corpus("controls")] = None
    #: Keep only the controls' files that were first added after this day.
    cutoff: Annotated[date | None, BeforeValidator(_day)] = None
    #: Repositories that it is known to have seen, to train a classifier on.
    members: Annotated[Path | None, sources.reads_corpus("members")] = None
    #: The classifier of an earlier run.
    saved: Annotated[Path | None, Input()] = None
    #: The error rate, for the repository and for each file.
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.05
    #: The score that decides. `auto` is the classifier if there is one, and else `combined`.
    score: Score = "auto"
    prompt: Literal["auto", "infill", "left_to_right", "cloze"] = "auto"
    #: Add the scores from log-probabilities, if the model gives them.
    likelihoods: bool = True
    #: The files of each repository that count for its p-value. All the suspect's are ranked.
    files: Annotated[int, Field(ge=1)] = 10
    #: The length of the excerpt that stands for a longer file. With null, whole files are used.
    excerpt_chars: Annotated[int | None, Field(ge=40)] = 2000
    #: The longest answer.
    max_tokens: Annotated[int, Field(ge=1)] = 48

    @staticmethod
    def preflight(settings: dict[str, Any]) -> None:
        if settings["cutoff"] and not (
            settings["controls"] and Path(settings["controls"]).is_dir()
        ):
            raise ConfigError("study.cutoff needs study.controls to be a folder of git clones.")
        if settings["members"] and (settings["saved"] or not settings["controls"]):
            raise ConfigError("study.members needs study.controls, and no study.saved.")

    def run(self) -> Findings:
        context = self.context
        with tempfile.TemporaryFile(dir=context.folder) as file:
            spool = Spool(file)
            selection, earlier = self._select(spool)
            files = measure_files(selection, self._measurement, spool, context) + earlier
            if not any(row.file.role == "suspect" and row.file.drawn for row in files):
                raise Stopped(f"The repository's model calls failed. See {context.folder}/run.log.")

            scores = all_scores(files)
            classifier = None
            if self.members or self._saved:
                scores["classifier"], classifier = saved_classifier.classify(
                    files, self.classifier, self._saved, self._evidence, context
                )
                classifier.write(context.folder)
            deciding = list(scores)[-1] if self.score == "auto" else self.score
            if deciding not in scores:
                raise ConfigError(f"study.score={deciding}: choose from {', '.join(scores)}.")
            unanswered = self._measurement.unanswered
            is_answered = unanswered[True] <= unanswered[False]
            verdict = Verdict(files, scores, deciding, self.alpha, is_answered)

            blind = blind_control(verdict.compared)

            verdict.record(spool, context)
            metrics = verdict.metrics() | blind.metrics
            metrics |= classifier.metrics if classifier else {}
            return report.findings(verdict, metrics, blind, self._measurement, spool, context)

    def forecast(self) -> list[str]:
        """Say how many files and calls the run would take, and what its controls allow."""
        with tempfile.TemporaryFile() as file:
            selection, earlier = self._select(Spool(file))
            controls = sum(name.startswith("control") for name in _groups(selection, earlier))
            style = self._measurement.prompt.style
            return [
                f"It will examine {len(selection.files):,} files, with study.prompt={style}.",
                report.describe_power(controls, self.alpha),
                *self.context.warnings,
                *forecast(planned_work(selection, self._measurement)),
            ]

    def _select(self, spool: Spool) -> tuple[Selection, list[MeasuredFile]]:
        """Return the files to measure, and those of a saved classifier that can join them."""
        context = self.context
        if getattr(self.data, "path", True) is None or if_named(self.model) is None:
            raise ConfigError(f"Say which repository and which model: {_USAGE}")
        self._require_score()
        # Fresh controls take the place of the saved ones.
        saved = self._saved.files if self._saved else []
        saved = [row for row in saved if row.file.role == "member" or not self.controls]
        selection = Selection(self.files, self.excerpt_chars, spool, context)
        usable = selection.add_suspect(self.data.files(), [row.file for row in saved])
        if not selection.files:
            raise ConfigError("data.path has no name, string or comment to mask. Give more code.")
        if self.controls:
            files = sources.read("study.controls", self.controls, self.cutoff, self.data, context)
            selection.add("control", files)
        if self.members:
            files = sources.read("study.members", self.members, None, self.data, context)
            selection.add("member", files)
        forks = selection.finish()
        if self.controls:
            context.warnings += report.control_warnings(list(dict(selection.files)), context)
        earlier = [row for row in saved if row.file in usable and row.file.group not in forks]
        if self.members or self._saved:
            saved_classifier.require_sides(_groups(selection, earlier))
        return selection, earlier

    def _require_score(self) -> None:
        """Refuse a score that this model cannot give, before any call is paid for."""
        likelihoods = self._measurement.likelihoods
        if not likelihoods and (self.score in SCORES or if_named(self.reference)):
            raise ConfigError(
                f"{'reference.name' if if_named(self.reference) else f'study.score={self.score}'} "
                "needs study.likelihoods=true, and a model that gives log-probabilities."
            )
        if self.score == "reference" and not if_named(self.reference):
            raise ConfigError("study.score=reference needs a model in reference.name.")
        if self.score == "min_k_plus" and isinstance(self.model, Remote):
            raise ConfigError("study.score=min_k_plus needs a local model. Choose another score.")

    @cached_property
    def _measurement(self) -> Measurement:
        style = abilities(self.model).style if self.prompt == "auto" else self.prompt
        return Measurement(
            self.model,
            self.masking,
            self.matcher,
            self.context,
            prompt=GapPrompt(style, self.max_tokens),
            likelihoods=self.likelihoods,
            reference=if_named(self.reference),
        )

    @cached_property
    def _evidence(self) -> dict[str, Any]:
        """All that decides a file's features, under the keys that set it."""
        measurement = self._measurement
        weights = {key: self.model.identity().get(key) for key in ("revision", "dtype", "format")}
        return {
            "model": weights,
            "reference": measurement.likelihoods and measurement.likelihoods.reference,
            "masking": saved_classifier.settings_of(self.masking),
            "matcher": saved_classifier.settings_of(self.matcher),
            "study.prompt": measurement.prompt.style,
            "study.likelihoods": measurement.likelihoods is not None,
            **{
                f"study.{key}": getattr(self, key)
                for key in ("files", "excerpt_chars", "max_tokens")
            },
        }

    @cached_property
    def _saved(self) -> saved_classifier.SavedClassifier | None:
        if not self.saved:
            return None
        saved = saved_classifier.read(self.saved, self.classifier, self._evidence)
        return replace(saved, metrics={}) if self.controls else saved


def _groups(selection: Selection, earlier: list[MeasuredFile]) -> set[str]:
    """Return the repositories that have files to measure, or files from a saved classifier."""
    return {file.group for file, _ in selection.files} | {row.file.group for row in earlier}
