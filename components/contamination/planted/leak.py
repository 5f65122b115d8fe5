"""Tunes a model on a corpus with a known leak and a twin on one without, and profiles both."""

from dataclasses import dataclass, replace

from codelantern.components.contamination import report
from codelantern.components.contamination.planted import truth
from codelantern.components.contamination.planted.design import Design
from codelantern.components.contamination.profile import Profile, Profiler
from codelantern.components.contamination.reference import DEFAULT_REFERENCE
from codelantern.components.data.problem import Problems
from codelantern.components.models.backend import Backend, Weights
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.components.models.sampling import MaxTokens
from codelantern.components.models.tuning.methods import Tuning
from codelantern.findings import Findings
from codelantern.registry import register


@register("leak", "planted")
@dataclass(frozen=True, kw_only=True)
class PlantedLeak(Design):
    """Leak tasks into a small model by tuning it. A twin that got decoys gives the true score."""

    tuning: Tuning
    #: The model to tune, which is also the reference model.
    base: str = DEFAULT_REFERENCE[0]
    revision: str | None = None
    #: The longest answer, unless study.max_tokens is set.
    max_tokens: MaxTokens = 200

    def run(self, data: Problems, model: Backend, profiler: Profiler) -> Findings:
        assert isinstance(model, HuggingFace)
        context = self.context
        plan = self.plan(data.problems())
        base = self._weights(model)
        leaked = model.serving(self.tuning.train(base, plan.corpus).folder)
        twin = model.serving(self.tuning.train(base, plan.twin_corpus).folder)
        reference = replace(model, name=base.name, revision=base.revision)

        profiler = replace(profiler, max_tokens=profiler.max_tokens or self.max_tokens)
        text_signals = {
            role: signal
            for role, signal in profiler.signals.items()
            if not getattr(signal, "needs_scores", False)
        }

        def profile_twin() -> Profile:
            with context.scope("twin") as scoped:
                plain = replace(profiler, context=scoped, variants={})
                return plain.profile(plan.benchmark, plan.controls, twin, reference)

        of_leaked, of_twin = context.gather(
            lambda: profiler.profile(plan.benchmark, plan.controls, leaked, reference), profile_twin
        )
        from_text = None
        if text_signals.keys() - of_leaked.lacking.keys():
            with context.scope("text", failures_only=True) as scoped:
                as_hosted = replace(profiler, context=scoped, signals=text_signals, variants={})
                from_text = as_hosted.profile(plan.benchmark, plan.controls, leaked)

        of_leaked = replace(of_leaked, model_name=f"{base.name}, tuned on a planted leak,")
        outcome = truth.Outcome(plan, of_leaked, of_twin, from_text)
        of_leaked.record(context, outcome.record_fields())
        return outcome.added_to(report.findings(of_leaked, "drawn at random from the same tasks"))

    def _weights(self, model: HuggingFace) -> Weights:
        name, pinned = DEFAULT_REFERENCE
        revision = self.revision or (pinned if self.base == name else None)
        return Weights(self.base, revision, model.trust_remote_code)
