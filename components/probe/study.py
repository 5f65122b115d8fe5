"""DeepCodeProbe: predict each node's ⟨d,c,u⟩ from a layer, beside baselines and a control task."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from codelantern.components.data.snippet import Snippets
from codelantern.components.probe.encoder import Encoder, Tasked, load_examples
from codelantern.components.probe.layers import (
    LayerChoice,
    describe_layers,
    layers_to_probe,
    layers_to_store,
)
from codelantern.components.probe.probes import Probe
from codelantern.components.probe.split import split_by_group
from codelantern.components.probe.targets import ProbingTask, draw_targets
from codelantern.components.probe.tuple_builders import TupleBuilder, default_builder
from codelantern.context import Context
from codelantern.findings import Findings
from codelantern.marks import Incidental
from codelantern.registry import register
from codelantern.threads import use_threads
from codelantern.training.trainers import Trainer


@register("study", "probe")
@dataclass(frozen=True)
class Probing:
    """Find which syntax an encoder's layers hold, beyond what its input and chance give."""

    context: Context
    data: Snippets
    encoder: Encoder
    probe: Probe
    trainer: Trainer
    #: By default, the tuple of the structure that the encoder reads.
    tuples: TupleBuilder | None = None
    #: "all", or one or a list of names, numbers and depths such as 50%. By default, the encoder's.
    layers: LayerChoice = None
    #: Keep every layer's vectors for later runs. By default, if the encoder has 8 layers at most.
    store_all_layers: Annotated[bool | None, Incidental()] = None
    #: The most snippets to probe.
    snippets: Annotated[int, Field(ge=10)] = 2000
    #: The most nodes of each snippet that probes learn from.
    nodes: Annotated[int, Field(ge=1)] = 16
    #: The most epochs that a probe is trained for.
    epochs: Annotated[int, Field(ge=1)] = 30
    #: How often the training data doubles in the online code. With 0 there is no code length.
    blocks: Annotated[int, Field(ge=0, le=20)] = 5
    #: The order that a node's position is counted in. In the tuple's order, it gives d away.
    position: Literal["source", "tuple"] = "source"

    def forecast(self) -> list[str]:
        return [describe_layers(self.encoder.layout(), self.layers)]

    def run(self) -> Findings:
        # These load torch, which checking a config does not need.
        from codelantern.components.probe import report
        from codelantern.components.probe.embeddings import extract
        from codelantern.components.probe.evaluation import choose_layer, probe_layers
        from codelantern.components.probe.metrics import layer_metrics, record_snippets
        from codelantern.components.probe.reconstruction import reconstruct
        from codelantern.components.probe.training.probe_trainer import ProbeTrainer
        from codelantern.components.probe.validations import validate

        context = self.context
        encoder = self.encoder
        use_threads(context.threads)
        layout = encoder.layout()
        layers = layers_to_probe(layout, self.layers)
        builder = self.tuples or default_builder(layout.structure)

        # Train the encoder, and score it first, since that refuses too little data.
        split = split_by_group(load_examples(encoder, self.data), context)
        task_score = encoder.task_score(split) if isinstance(encoder, Tasked) else None

        # Draw the targets, and extract their vectors before and after training.
        tuple_order = self.position == "tuple"
        data = draw_targets(split, builder, self.snippets, self.nodes, tuple_order, context)
        stored = layers_to_store(layout, layers, self.store_all_layers)
        trained = extract(encoder.network(split, True), data.snippets(), stored, context)
        untrained = extract(encoder.network(split, False), data.snippets(), stored, context)
        encoded = set(trained[stored[0]].encoded()) & set(untrained[stored[0]].encoded())
        data = data.restricted_to(encoded, context)

        # Probe each layer and its controls, and choose the headline layer on validation data.
        task = ProbingTask.of(data.train, builder.form(), context)
        with ProbeTrainer(self.probe, self.trainer, data, task, context) as trainer:
            results = probe_layers(trainer, layers, trained, untrained, self.epochs, self.blocks)
        best = choose_layer(results, layout.default)

        groups = [target.snippet.group for target in data.test]
        by_layer = {result.layer: layer_metrics(result, task.parts, groups) for result in results}
        record_snippets(best, by_layer[best.layer], data.test, context)
        validations, validation_metrics = validate(best, data, task, context)
        metrics = by_layer[best.layer] | validation_metrics
        metrics["layer"] = layout.layers.index(best.layer)
        metrics["coverage"] = best.trained.coverage(data.test)

        examples = reconstruct(best.probes["accuracy"][0], data.test, task)
        outcome = report.Outcome(best, metrics, by_layer, data, task, type(builder).__name__)
        return report.findings(outcome, task_score, validations, examples)
