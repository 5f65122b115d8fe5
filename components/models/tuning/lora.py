"""LoRA and QLoRA: trains adapters and the rows of new tokens, then merges them into the model.

The saved model computes what the trained one did. So it is in float32, where a small update is not
rounded away, and QLoRA's adapters go into the 4-bit weights that they were trained with, expanded
again. They do not go into the original weights, and nothing is quantised a second time.
"""

from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from transformers.pytorch_utils import Conv1D

from codelantern.components.models.backend import Weights
from codelantern.components.models.formats import TAUGHT, Format
from codelantern.components.models.hf.loading import load
from codelantern.components.models.tuning.curriculum import Curriculum
from codelantern.components.models.tuning.settings import LoraSettings
from codelantern.components.models.tuning.training import InfillModule, begin, fit, prepare, save
from codelantern.errors import ConfigError, nearest


def train(
    tuning: LoraSettings,
    base: Weights,
    base_format: Format | None,
    curriculum: Curriculum,
    folder: Path,
    scratch: Path,
) -> dict[str, Any]:
    """Train adapters and save the merged model in `folder`. Return the rest of `Trained`."""
    begin(tuning.context)
    model, tokenizer = _quantised(tuning, base) if tuning.quantised else load(base, tuning.dtype)
    model = _adapted(tuning, model, prepare(model, tokenizer, base_format, curriculum))
    rate = tuning.learning_rate
    form = base_format or TAUGHT
    module = AdapterModule(
        model, tokenizer, form, curriculum, rate, tuning.batch_size, tuning.max_tokens
    )
    module.recompute = tuning.gradient_checkpointing
    facts = fit(tuning, module, curriculum, scratch)
    if tuning.quantised:
        model = _expanded(tuning, base, base_format, curriculum, model)
    save(model.float().merge_and_unload(), tokenizer, folder)
    return facts


class AdapterModule(InfillModule):
    """An `InfillModule` whose checkpoints leave out the frozen weights."""

    recompute = False

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.strict_loading = False

    def setup(self, stage: str) -> None:
        # Only now, since it adds hooks that could not be sent to DDP's processes.
        if self.recompute:
            # Its new name in transformers, or the old one.
            enable = getattr(self.model, "activation_checkpointing_enable", None)
            (enable or self.model.gradient_checkpointing_enable)()

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return super().forward(ids).float()

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["state_dict"] = _trained(self) | {"epochs_done": self.epochs_done}


def _trained(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    return {
        name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad
    }


def _adapted(tuning: LoraSettings, model: Any, new_tokens: list[int]) -> Any:
    inward = model.get_input_embeddings()
    outward = model.get_output_embeddings()
    # peft itself makes a tied output layer share the input's rows.
    tables = [inward] if outward.weight is inward.weight else [inward, outward]
    rows = {name: new_tokens for name, layer in model.named_modules() if layer in tables}
    targets = _targets(model, tuning.target_modules)
    config = peft.LoraConfig(
        r=tuning.rank,
        lora_alpha=tuning.alpha,
        lora_dropout=tuning.dropout,
        target_modules=targets,
        fan_in_fan_out=isinstance(model.get_submodule(targets[0]), Conv1D),
        trainable_token_indices=rows if new_tokens else None,
    )
    adapted = peft.get_peft_model(model, config)
    for parameter in adapted.parameters():
        if parameter.requires_grad:
            parameter.data = parameter.data.float()
    return adapted


def _targets(model: Any, wanted: list[str] | None) -> list[str]:
    """Return the full names of the layers to adapt. peft would pass over a misspelt one."""
    linear = [
        name
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear | Conv1D)
        and layer is not model.get_output_embeddings()
    ]
    for ending in wanted or ():
        if not any(f".{name}".endswith(f".{ending}") for name in linear):
            hint = nearest(ending, sorted({name.rpartition(".")[2] for name in linear}))
            raise ConfigError(f"tuning.target_modules: no layer to adapt is '{ending}'. {hint}")
    endings = tuple(f".{ending}" for ending in wanted or linear)
    return [name for name in linear if f".{name}".endswith(endings)]


def _quantised(tuning: LoraSettings, base: Weights) -> tuple[Any, Any]:
    hardware = tuning.trainer.identity()
    if hardware.get("devices", 1) > 1:  # 4-bit weights do not survive being sent to a process
        raise ConfigError("tuning=qlora trains on one device. Use trainer=gpu, or tuning=lora.")
    library: Any = transformers
    config = library.BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=tuning.dtype,
    )
    device = 0 if hardware.get("accelerator") == "gpu" else "cpu"
    model, tokenizer = load(base, tuning.dtype, quantization_config=config, device_map={"": device})
    for layer in model.modules():
        # On some CPUs, validation would repack the weights in a form that is for inference only.
        if hasattr(layer, "support_avx512bf16_for_cpu"):
            layer.support_avx512bf16_for_cpu = False
    return model, tokenizer


def _expanded(
    tuning: LoraSettings,
    base: Weights,
    base_format: Format | None,
    curriculum: Curriculum,
    quantised: Any,
) -> Any:
    """Return the same adapters on a plain model whose weights have the 4-bit ones' values."""
    from bitsandbytes.functional import dequantize_4bit

    learnt = _trained(quantised)
    model, tokenizer = load(base, tuning.dtype)
    new_tokens = prepare(model.float(), tokenizer, base_format, curriculum)
    for name, layer in quantised.unload().named_modules():
        if state := getattr(getattr(layer, "weight", None), "quant_state", None):
            weight = dequantize_4bit(layer.weight.data, state)
            plain = model.get_submodule(name)
            plain.weight.data.copy_(weight.T if isinstance(plain, Conv1D) else weight)
    model = _adapted(tuning, model, new_tokens)
    for name, value in learnt.items():
        model.get_parameter(name).data.copy_(value)
    return model
