"""AST-Probe: find a subspace of a layer from which each snippet's syntax tree can be read."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from codelantern.components.data.snippet import Snippets
from codelantern.components.probe.encoder import Encoder, Tasked, load_examples
from codelantern.components.probe.layers import LayerChoice, describe_layers, layers_to_probe
from codelantern.components.probe.split import split_by_group
from codelantern.context import Context
from codelantern.findings import Findings
from codelantern.registry import register
from codelantern.threads import use_threads
from codelantern.training.trainers import Trainer

if TYPE_CHECKING:
    from codelantern.components.probe.ast_probe.metrics import LayerResult
    from codelantern.components.probe.ast_probe.targets import TargetSplit
    from codelantern.components.probe.embeddings import Embeddings


@register("study", "ast_probe")
@dataclass(frozen=True)
class AstProbe:
    """Recover whole syntax trees from a subspace of a model's token vectors."""

    context: Context
    data: Snippets
    encoder: Encoder
    trainer: Trainer
    #: A layer, a list of them, or all. By default, the encoder's choice.
    layers: LayerChoice = None
    #: The dimensions of the subspace. A layer that is no wider gives half of its own.
    rank: Annotated[int, Field(ge=1)] = 128
    #: The weight of the penalty on a basis that is not orthonormal.
    orthogonality: Annotated[float, Field(ge=0)] = 5
    epochs: Annotated[int, Field(ge=1)] = 20
    batch_size: Annotated[int, Field(ge=1)] = 16
    learning_rate: Annotated[float, Field(gt=0)] = 0.01

    def forecast(self) -> list[str]:
        return [describe_layers(self.encoder.layout(), self.layers)]

    def run(self) -> Findings:
        # These load torch, which checking a config does not need.
        from codelantern.components.probe.ast_probe import baselines, report
        from codelantern.components.probe.ast_probe.metrics import Outcome, Predictions
        from codelantern.components.probe.ast_probe.targets import build_targets, require_tokens
        from codelantern.components.probe.embeddings import extract

        context = self.context
        encoder = self.encoder
        use_threads(context.threads)
        layout = encoder.layout()
        layers = layers_to_probe(layout, self.layers)
        input_layer = layout.layers[0]
        split = split_by_group(load_examples(encoder, self.data), context)
        snippets = [*split.train, *split.validation, *split.test]

        # Extract each token's vector, from the trained model and from its random twin.
        with_input = list(dict.fromkeys([input_layer, *layers]))
        trained = extract(encoder.network(split, trained=True), snippets, with_input, context)
        targets = build_targets(split, trained[input_layer], context)
        for layer in layers:
            require_tokens(layer, trained[layer], targets.train, context)
        random = extract(encoder.network(split, trained=False), snippets, layers, context)

        # Probe each layer of both, beside two baselines that need no model.
        lookup = baselines.lookup_table(targets.train, targets.test)
        right_branching = baselines.right_branching(targets.train, targets.test)
        outcome = Outcome(
            {layer: self._probe(f"layer_{layer}", targets, trained[layer]) for layer in trained},
            {layer: self._probe(f"random_{layer}", targets, random[layer]) for layer in random},
            input_layer,
            {
                "lookup": Predictions(targets.test, lookup),
                "right_branching": Predictions(targets.test, right_branching),
            },
        )
        outcome.record_snippets(context)
        if (rank := outcome.trained[outcome.layer].rank) != self.rank:
            context.warnings.append(
                f"study.rank={self.rank} is not below the layer's width, so {rank} was used."
            )
        metrics = outcome.metrics()
        metrics["layer"] = layout.layers.index(outcome.layer)
        metrics["train_snippets"] = len(targets.train)
        task_score = encoder.task_score(split) if isinstance(encoder, Tasked) else None
        return report.findings(outcome, metrics, task_score)

    def _probe(self, name: str, targets: "TargetSplit", embeddings: "Embeddings") -> "LayerResult":
        from codelantern.components.probe.ast_probe.metrics import LayerResult, Predictions
        from codelantern.components.probe.ast_probe.training import Hyperparameters, train_probe

        settings = Hyperparameters(
            self.rank, self.orthogonality, self.epochs, self.batch_size, self.learning_rate
        )
        probe, curve = train_probe(name, targets, embeddings, settings, self.trainer, self.context)
        validation, test = (
            Predictions(held_out, [probe.predict_tree(target, embeddings) for target in held_out])
            for held_out in (targets.validation, targets.test)
        )
        error = probe.orthogonality_error().item()
        return LayerResult(test, validation.f1, curve, error, probe.basis.shape[1])
