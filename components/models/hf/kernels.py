"""Faster kernels, for where torch's own choice is slow for inference.

The precision stays the same. Only the hardware and the weights decide, so results repeat.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

#: Below this many weights, the call costs more than it saves.
_LARGE = 100_000
#: Packing keeps a second copy of the weights, so it is for models with fewer than this many.
_PACKABLE = 10**9
_TURN = threading.Lock()


class _Linear(torch.nn.Linear):
    packed: torch.Tensor | None = None

    def forward(self, input: torch.Tensor) -> Any:
        weight = self.weight if self.packed is None else self.packed
        return torch.ops.mkldnn._linear_pointwise(input, weight, self.bias, "none", [], "")


class _CompactLinear(torch.nn.Linear):
    """Reads its weights as float16, and multiplies and adds in float32."""

    packed: Any

    def forward(self, input: torch.Tensor) -> Any:
        return torch.ops.quantized.linear_dynamic_fp16(input, self.packed)


@torch.inference_mode()
def speed_up(model: Any) -> None:
    """Multiply float32 matrices with oneDNN or FBGEMM in place of MKL, at about twice the speed.

    On AMD processors they always have it. On Intel's they do for a few rows at a time, as in
    decoding, once the weights have been packed. Then most of the time goes to reading the weights,
    so those that were published in 16 bits are packed in 16 bits.
    """
    if model.device.type != "cpu" or model.dtype != torch.float32:
        return
    # Not on Linux, or with a torch that has dropped these private operators, nothing changes.
    with suppress(OSError, AttributeError, RuntimeError):
        processor = Path("/proc/cpuinfo").read_text()
        small = sum(weight.numel() for weight in model.parameters()) < _PACKABLE
        if "AuthenticAMD" in processor or ("GenuineIntel" in processor and small):
            _Linear(1, 1)(torch.ones(1, 1))
            for layer in model.modules():
                if type(layer) is torch.nn.Linear and layer.weight.numel() >= _LARGE:
                    _replace(layer, packs=small)


def _replace(layer: Any, packs: bool) -> None:
    if packs and _fits_float16(layer.weight):
        with suppress(AttributeError, RuntimeError):
            layer.packed = torch.ops.quantized.linear_prepack_fp16(layer.weight, layer.bias)
            layer.__class__ = _CompactLinear
            return
    if packs:
        layer.packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight, 16)
    layer.__class__ = _Linear


def _fits_float16(weight: torch.Tensor) -> bool:
    """Return whether float16 changes each row of a matrix by no more than a float32 sum would.

    It holds every bfloat16 number from 2**-17 to 65,280 exactly, and smaller ones to 2**-25.
    """
    return all(
        bool(((rows.half().float() - rows).norm(dim=1) <= 2**-22 * rows.norm(dim=1)).all())
        for rows in torch.split(weight, 256)
    )


def hardware(device: str) -> list[str]:
    """Return what chooses the kernels on a device: the GPUs' names, or the CPU's instructions."""
    if device != "cpu" and torch.cuda.is_available():
        gpus = range(torch.cuda.device_count())
        return [torch.cuda.get_device_name(gpu) for gpu in (gpus if device == "auto" else [device])]
    tests = ("_is_avx512_bf16_supported", "_is_amx_tile_supported", "_is_amx_fp16_supported")
    extensions = [name for name in tests if getattr(torch.cpu, name, bool)()]
    return [torch.backends.cpu.get_cpu_capability(), *extensions]


@contextmanager
def computing() -> Iterator[None]:
    """Set torch up for passes through a model. Threads take turns, as a pass swaps its attention.

    cuDNN attention is off, since it plans anew for each shape at more cost than a step.
    """
    kernels = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
    with _TURN, torch.inference_mode(), sdpa_kernel(kernels):
        yield
