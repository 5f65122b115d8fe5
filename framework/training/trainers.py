"""The `trainer` slot: where and how a model is trained. Lightning loads only when it is."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol

from pydantic import Field

from codelantern.errors import ConfigError
from codelantern.findings import plural
from codelantern.marks import kind
from codelantern.registry import register

if TYPE_CHECKING:
    from pytorch_lightning import LightningModule


#: A point of a training curve: its `step`, its `epoch` and the losses.
Point = dict[str, float]


@kind("trainer")
class Trainer(Protocol):
    """Trains a Lightning module."""

    def identity(self) -> dict[str, Any]:
        """Return the settings that affect the trained weights, for a cache key."""

    def fit(
        self,
        module: "LightningModule",
        epochs: int,
        scratch: Path,
        on_point: Callable[[Point], None],
    ) -> list[Point]:
        """Train `module` in place, resuming from `scratch`, and return a point for each epoch.

        The module supplies its own data, and logs `train_loss` and `val_loss` by epoch.
        """


@register("trainer", "lightning")
@dataclass(frozen=True)
class LightningTrainer:
    """Lightning, with checkpoints, resume and early stopping. The presets choose the hardware."""

    accelerator: Literal["cpu", "gpu"] = "cpu"
    #: More than one trains with DDP, a process for each.
    devices: Annotated[int, Field(ge=1)] = 1
    #: `auto` is bf16-mixed where the hardware has bfloat16, and otherwise 32-true.
    precision: Literal["auto", "32-true", "bf16-mixed", "16-mixed"] = "32-true"
    gradient_clip: Annotated[float | None, Field(gt=0)] = 1.0
    #: Stop after this many epochs without a better validation loss, and keep the best weights.
    patience: Annotated[int | None, Field(ge=1)] = None

    @staticmethod
    def preflight(settings: dict[str, Any]) -> None:
        if settings["accelerator"] == "gpu":
            import torch

            if (available := torch.cuda.device_count()) < settings["devices"]:
                raise ConfigError(
                    f"trainer.accelerator=gpu needs "
                    f"{plural(settings['devices'], 'CUDA device')}, and "
                    f"torch finds {available}. Use trainer=cpu, or trainer=ddp_cpu for DDP."
                )

    def identity(self) -> dict[str, Any]:
        if self.precision != "auto":
            return asdict(self)
        import torch

        if self.accelerator == "gpu":
            is_native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            is_native = torch.cpu._is_avx512_bf16_supported()
        return asdict(self) | {"precision": "bf16-mixed" if is_native else "32-true"}

    def fit(
        self,
        module: "LightningModule",
        epochs: int,
        scratch: Path,
        on_point: Callable[[Point], None],
    ) -> list[Point]:
        from codelantern.training.fitting import Settings, fit

        return fit(Settings(**self.identity()), module, epochs, scratch, on_point)
