"""The one Lightning training path.

A checkpoint is written after every epoch, holds tensors and plain values only, and is always read
with `weights_only=True`. Resuming from it gives the weights of an undisturbed run, provided that
the module's data depends on the epoch's number alone.
"""

import logging
import signal
import threading
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal

import pytorch_lightning as pl
import torch
from lightning_fabric.plugins.environments.lightning import LightningEnvironment
from pytorch_lightning.callbacks import Checkpoint, EarlyStopping
from pytorch_lightning.strategies import DDPStrategy

from codelantern.report.console import progress
from codelantern.threads import use_threads

_log = logging.getLogger("codelantern")


@dataclass(frozen=True)
class Settings:
    """The settings of `trainer=lightning`, which documents them."""

    accelerator: str
    devices: int
    precision: Literal["32-true", "bf16-mixed", "16-mixed"]
    gradient_clip: float | None
    patience: int | None


def fit(
    settings: Settings,
    module: pl.LightningModule,
    epochs: int,
    scratch: Path,
    on_point: Callable[[dict[str, float]], None],
) -> list[dict[str, float]]:
    """Train `module` in place, resuming from `scratch`, and return a point for each epoch."""
    last = scratch / "last.ckpt"
    best = scratch / "best.ckpt"
    _discard_if_damaged([last, best] if settings.patience else [last])
    callbacks: list[pl.Callback] = [_Epochs(settings, scratch, on_point), _Progress()]
    if settings.patience:
        callbacks.insert(0, EarlyStopping("val_loss", patience=settings.patience))
    with _contained():
        # Spawned processes, because plain "ddp" would run the whole command again in each one.
        strategy = DDPStrategy(start_method="spawn") if settings.devices > 1 else "auto"
        trainer = pl.Trainer(
            accelerator=settings.accelerator,
            devices=settings.devices,
            strategy=strategy,
            precision=settings.precision,
            gradient_clip_val=settings.gradient_clip,
            max_epochs=epochs,
            callbacks=callbacks,
            # Inside a cluster job Lightning would take over the ranks and the signals.
            plugins=[LightningEnvironment()],
            default_root_dir=scratch,
            reload_dataloaders_every_n_epochs=1,
            num_sanity_val_steps=0,
            logger=False,
            enable_progress_bar=False,
            enable_model_summary=False,
        )
        if not (last.exists() and _load(last)["callbacks"]["_Epochs"]["stopped"]):
            try:
                trainer.fit(module, ckpt_path=last if last.exists() else None, weights_only=True)
            except SystemExit as error:  # how Lightning passes an interruption on
                raise KeyboardInterrupt from error
    # A module that is not strict leaves its frozen weights out of its checkpoints.
    kept = _load(best if settings.patience else last)["state_dict"]
    module.load_state_dict(kept, strict=module.strict_loading)
    points: list[dict[str, float]] = _load(last)["callbacks"]["_Epochs"]["points"]
    return points


def _discard_if_damaged(checkpoints: list[Path]) -> None:
    """Delete the checkpoints unless all are whole, so that training starts again."""
    # A checkpoint is a zip file, whose directory is at its end.
    if not all(map(zipfile.is_zipfile, checkpoints)):
        for checkpoint in checkpoints:
            checkpoint.unlink(missing_ok=True)


def _load(checkpoint: Path) -> Any:
    return torch.load(checkpoint, map_location="cpu", weights_only=True, mmap=True)


class _Epochs(Checkpoint):
    """Seeds each step, and after each epoch keeps a point of the curve and a checkpoint.

    Being a Checkpoint, it is called last, when early stopping has decided and the epoch is over.
    """

    def __init__(
        self, settings: Settings, scratch: Path, on_point: Callable[[dict[str, float]], None]
    ) -> None:
        self._scratch = scratch
        self._keep_best = settings.patience is not None
        # Other processes cannot reach the logger. Their curve is sent when they are done.
        self._on_point = on_point if settings.devices == 1 else None
        self._seed = torch.initial_seed()
        self._threads = max(1, torch.get_num_threads() // settings.devices)
        self._points: list[dict[str, float]] = []
        self._stopped = False

    def state_dict(self) -> dict[str, Any]:
        return {"format": 1, "points": self._points, "stopped": self._stopped}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._points = state_dict["points"]
        _log.info("Resuming training after epoch %d", len(self._points))
        for point in self._points if self._on_point else ():
            self._on_point(point)  # type: ignore[misc]

    def setup(self, trainer: pl.Trainer, pl_module: pl.LightningModule, stage: str) -> None:
        use_threads(self._threads)
        _hush()

    def on_train_batch_start(self, trainer: pl.Trainer, *args: Any, **kwargs: Any) -> None:
        # Not at an epoch's start: Lightning skips that hook in the epoch that it resumes with.
        seed = hash((self._seed, trainer.global_step, trainer.global_rank)) % 2**63
        # torch.manual_seed formats a stack trace for each kind of device that is not in use.
        torch.default_generator.manual_seed(seed)
        if trainer.strategy.root_device.type == "cuda":
            torch.cuda.manual_seed_all(seed)

    def on_train_epoch_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        point: dict[str, float] = {"step": trainer.global_step, "epoch": trainer.current_epoch + 1}
        point |= {name: float(value) for name, value in trainer.callback_metrics.items()}
        if not all(torch.tensor(list(point.values())).isfinite()):
            raise FloatingPointError(f"Training diverged: {point}. Lower the learning rate.")
        self._points.append(point)
        self._stopped = trainer.should_stop or point["epoch"] == trainer.max_epochs
        _log.info("Trained %s", point)
        if self._keep_best and point is min(self._points, key=itemgetter("val_loss")):
            self._save(trainer, "best.ckpt")
        self._save(trainer, "last.ckpt")
        if self._on_point:
            self._on_point(point)

    def _save(self, trainer: pl.Trainer, name: str) -> None:
        partial = self._scratch / f"{name}.partial"
        trainer.save_checkpoint(partial, weights_only=False)  # that is, with the optimiser
        if trainer.is_global_zero:
            partial.replace(self._scratch / name)


class _Progress(pl.Callback):
    """One bar for the whole of training, in steps."""

    _open: ExitStack | None = None

    def on_train_start(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        if trainer.is_global_zero:
            self._open = ExitStack()
            total = int(trainer.num_training_batches * (trainer.max_epochs or 0))
            self._advance = self._open.enter_context(progress("Training", total))
            self._advance(trainer.global_step)

    def on_train_batch_end(self, *args: Any, **kwargs: Any) -> None:
        if self._open:
            self._advance(1)

    def on_train_end(self, *args: Any) -> None:
        if self._open:
            self._open.close()
            self._open = None

    def on_exception(self, *args: Any) -> None:
        self.on_train_end()


def _hush() -> None:
    """Silence Lightning's warnings and notices."""
    warnings.filterwarnings("ignore", module=r"pytorch_lightning\..*|lightning_fabric\..*")
    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.ERROR)


@contextmanager
def _contained() -> Iterator[None]:
    """Undo what Lightning does to the process, which may be a notebook or run more jobs."""
    threads = torch.get_num_threads()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with warnings.catch_warnings():
            _hush()
            yield
    finally:
        use_threads(threads)
        if threading.current_thread() is threading.main_thread():
            for number, handler in handlers.items():
                if handler is not None:
                    signal.signal(number, handler)
