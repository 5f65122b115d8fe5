"""Loads a Hugging Face model and its tokenizer, from safetensors only."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from codelantern.components.models.backend import Weights
from codelantern.errors import ConfigError


def load(weights: Weights, dtype: str = "float32") -> tuple[Any, Any]:
    source = {"revision": weights.revision, "trust_remote_code": weights.trust_remote_code}
    try:
        with no_progress_bars():
            tokenizer = transformers.AutoTokenizer.from_pretrained(weights.name, **source)
            model = transformers.AutoModelForCausalLM.from_pretrained(
                weights.name, dtype=getattr(torch, dtype), use_safetensors=True, **source
            )
    except (OSError, ValueError, SafetensorError) as error:
        remedy = (
            "If you trust its authors, add model.trust_remote_code=true."
            if "trust_remote_code" in str(error)
            else "It must be a causal language model with a tokenizer and safetensors weights."
        )
        reason = str(error).partition("\n")[0]
        raise ConfigError(f"model.name={weights.name} does not load: {reason} {remedy}") from error
    return model, tokenizer


def context_length(model: Any) -> int:
    return int(getattr(model.config, "max_position_embeddings", None) or 2048)


@contextmanager
def no_progress_bars() -> Iterator[None]:
    logging: Any = transformers.utils.logging
    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()
