"""Trains AST-Probe with Lightning, or loads it from the cache."""

from dataclasses import asdict, dataclass
from functools import partial
from importlib import metadata
from pathlib import Path
from random import Random
from typing import Any

import pytorch_lightning as pl
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.utils.data import DataLoader

from codelantern.components.probe.ast_probe.probe import UNSEEN, Batch, SubspaceProbe
from codelantern.components.probe.ast_probe.targets import Target, TargetSplit
from codelantern.components.probe.embeddings import Embeddings
from codelantern.components.probe.seeding import seeded
from codelantern.context import Context
from codelantern.store.files import digest, read_json, write_json
from codelantern.threads import use_threads
from codelantern.training.trainers import Point, Trainer

#: Raise this when a change to the probe changes its weights, or how they are stored.
FORMAT = 1
_FILES = ("probe.safetensors", "probe.json")
#: The most snippets from which a layer's centre and scale are taken.
_CALIBRATION_SNIPPETS = 200
#: The labels' vectors must grow long, since the basis cannot, so they learn this much faster.
_LABEL_RATE_FACTOR = 30
#: More momentum than usual evens out the pull of the orthogonality penalty.
_BETAS = (0.97, 0.99)


@dataclass(frozen=True)
class Hyperparameters:
    """The study's settings for training. Their names are part of the cache key."""

    rank: int
    orthogonality: float
    epochs: int
    batch_size: int
    learning_rate: float

    def rank_for(self, width: int) -> int:
        """Return a rank below the width. A full orthonormal basis would change no distance."""
        return self.rank if self.rank < width else max(1, width // 2)


def train_probe(
    curve_name: str,
    targets: TargetSplit,
    embeddings: Embeddings,
    settings: Hyperparameters,
    trainer: Trainer,
    context: Context,
) -> tuple[SubspaceProbe, list[Point]]:
    """Return a trained probe and its learning curve. It never reads `targets.test`."""
    rank = settings.rank_for(embeddings.width)
    seed = context.random("ast_probe").getrandbits(31)

    def build(folder: Path, scratch: Path) -> None:
        with seeded(seed), torch.enable_grad():
            probe = SubspaceProbe(embeddings.width, rank, targets.train)
            sample = targets.train[:: 1 + len(targets.train) // _CALIBRATION_SNIPPETS]
            probe.calibrate(torch.cat([target.vectors(embeddings) for target in sample]))
            module = ProbeTraining(probe, targets, embeddings, settings, seed)
            on_point = partial(context.curve, curve_name)
            curve = trainer.fit(module, settings.epochs, scratch, on_point)
        weights = {name: tensor.cpu().contiguous() for name, tensor in probe.state_dict().items()}
        save_file(weights, folder / "probe.safetensors")
        labels = {"c": probe.c_labels, "u": probe.u_labels}
        write_json(folder / "probe.json", {"format": FORMAT, "labels": labels, "curve": curve})
        context.usage["probes_trained"] += 1

    key = {
        "versions": [FORMAT, *map(metadata.version, ("torch", "pytorch-lightning"))],
        "embeddings": embeddings.key,
        "targets": [_digest_targets(targets.train), _digest_targets(targets.validation)],
        "recipe": asdict(settings) | {"rank": rank},
        "trainer": trainer.identity(),
        "seed": context.seed,
        "threads": context.threads,
    }
    context.usage["probes_trained"] += 0
    use_threads(context.threads)
    folder = context.cache.folder("ast_probes", key, build, _FILES)
    with seeded(seed):
        probe = SubspaceProbe(embeddings.width, rank, targets.train)
    probe.load_state_dict(load_file(folder / "probe.safetensors"))
    return probe, read_json(folder / "probe.json")["curve"]


def _digest_targets(targets: list[Target]) -> str:
    return digest(
        [(target.index, target.tuples.d, target.tuples.c, target.tuples.u) for target in targets]
    )


class ProbeTraining(pl.LightningModule):
    """Trains with Adam, a warm-up and a linear decay, reading each batch's vectors from disk."""

    def __init__(
        self,
        probe: SubspaceProbe,
        targets: TargetSplit,
        embeddings: Embeddings,
        settings: Hyperparameters,
        seed: int,
    ) -> None:
        super().__init__()
        self.probe = probe
        self._train = targets.train
        self._validation = targets.validation
        self._embeddings = embeddings
        self._settings = settings
        self._seed = seed
        c_ids = {label: number for number, label in enumerate(probe.c_labels)}
        u_ids = {label: number for number, label in enumerate(probe.u_labels)}
        # Lists, since DDP would hand every tensor to its processes as an open file.
        self._c: dict[int, list[int]] = {}
        self._u: dict[int, list[int]] = {}
        for target in (*targets.train, *targets.validation):
            self._c[target.index] = [c_ids.get(label, UNSEEN) for label in target.tuples.c]
            self._u[target.index] = [u_ids.get(label, UNSEEN) for label in target.tuples.u]

    def train_dataloader(self) -> DataLoader[Any]:
        return self._loader(self._train, Random(f"{self._seed} {self.current_epoch}"))

    def val_dataloader(self) -> DataLoader[Any]:
        return self._loader(self._validation, Random(0))

    def _loader(self, targets: list[Target], random: Random) -> DataLoader[Any]:
        """Batch snippets of roughly one length together, since the hinge is quadratic in it."""
        size = self._settings.batch_size
        order = sorted(targets, key=lambda target: len(target.tokens) * random.uniform(1, 2))
        batches: Any = [order[start : start + size] for start in range(0, len(order), size)]
        random.shuffle(batches)
        return DataLoader(batches, batch_size=None, collate_fn=self._collate)

    def _collate(self, targets: Any) -> Batch:
        sizes = torch.tensor([len(target.tokens) for target in targets])
        starts_gap = torch.ones(int(sizes.sum()), dtype=torch.bool)
        starts_gap[sizes.cumsum(0) - 1] = False
        longest = int(sizes.max())
        distances = [target.tuples.d + (0,) * (longest - len(target.tokens)) for target in targets]
        return Batch(
            torch.cat([target.vectors(self._embeddings) for target in targets]),
            starts_gap.nonzero()[:, 0],
            torch.tensor(distances),
            torch.tensor([label for target in targets for label in self._c[target.index]]),
            torch.tensor([label for target in targets for label in self._u[target.index]]),
        )

    def configure_optimizers(self) -> Any:
        probe = self.probe
        rate = self._settings.learning_rate
        label_weights = [probe.c_vectors, probe.u_vectors, probe.u_bias]
        groups = [
            {"params": [probe.basis], "lr": rate},
            {"params": label_weights, "lr": rate * _LABEL_RATE_FACTOR},
        ]
        optimiser = torch.optim.Adam(groups, betas=_BETAS)
        steps = self.trainer.estimated_stepping_batches
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (0.05 * steps), 1 - step / steps)
        )
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def training_step(self, batch: Batch) -> Tensor:
        loss = self.probe.loss(batch)
        self._log("train_loss", loss, batch)
        return loss + self._settings.orthogonality * self.probe.orthogonality_error()

    def validation_step(self, batch: Batch) -> None:
        self._log("val_loss", self.probe.loss(batch), batch)

    def _log(self, name: str, loss: Tensor, batch: Batch) -> None:
        self.log(name, loss, on_step=False, on_epoch=True, batch_size=len(batch.u), sync_dist=True)
