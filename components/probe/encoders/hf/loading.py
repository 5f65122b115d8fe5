"""Loads the part of a Hugging Face model that reads its input, pretrained or with random layers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from codelantern.components.models.backend import Weights
from codelantern.components.models.hf.loading import load_tokenizer, pretrained
from codelantern.errors import ConfigError

_EXPECTED = "a text model"
_IN_A_BLOCK = re.compile(r"\.\d+\.")


def layer_count(weights: Weights) -> int:
    """Return the model's number of blocks, from its config alone."""
    config = pretrained(transformers.AutoConfig, weights, _EXPECTED)
    if not config.is_encoder_decoder:
        config = config.get_text_config()
    if not isinstance(depth := getattr(config, "num_hidden_layers", None), int):
        raise ConfigError(
            f"encoder.name={weights.name} does not say how many layers it has. "
            "Give a transformer whose config has num_hidden_layers."
        )
    return depth


def load_encoder(weights: Weights, dtype: str, seed: int | None) -> tuple[Any, Any]:
    """Return the model and its tokenizer. With a seed, all but the embeddings is reinitialised."""
    with _quiet(), torch.random.fork_rng(devices=[]):
        tokenizer = load_tokenizer(weights, _EXPECTED)
        if not tokenizer.is_fast:
            raise ConfigError(
                f"encoder.name={weights.name} has a tokenizer that gives no offsets. "
                "Give a model that has a tokenizer.json."
            )
        options = {"dtype": getattr(torch, dtype)}
        model, loading_info = pretrained(
            transformers.AutoModel,
            weights,
            _EXPECTED,
            use_safetensors=True,
            output_loading_info=True,
            **options,
        )
        _require_all_weights(model, loading_info["missing_keys"], weights)
        if seed is not None:
            config = model.config
            embeddings = _embedding_weights(model)
            del model
            torch.manual_seed(seed)
            auto: Any = transformers.AutoModel
            model = auto.from_config(config, trust_remote_code=weights.trust_remote_code, **options)
            model.load_state_dict(embeddings, strict=False)
    return _text_encoder(model), tokenizer


def _text_encoder(model: Any) -> Any:
    if model.config.is_encoder_decoder or (hasattr(model, "decoder") and hasattr(model, "encoder")):
        return model.get_encoder()
    return getattr(model, "language_model", model)


def _require_all_weights(model: Any, missing: set[str], weights: Weights) -> None:
    """Refuse a checkpoint with gaps. Transformers fills them at random, as if they were trained."""
    used = set(map(id, _text_encoder(model).parameters()))
    names = (name for name, parameter in model.named_parameters() if id(parameter) in used)
    if gaps := [name for name in names if name in missing and "pooler" not in name]:
        raise ConfigError(
            f"encoder.name={weights.name} lacks {len(gaps)} of its weights, such as {gaps[0]}. "
            "Give a whole checkpoint, whose config.json names its architecture."
        )


def _embedding_weights(model: Any) -> dict[str, torch.Tensor]:
    """Return the token and position embeddings, with their normalisation."""
    tables = {
        name for name, module in model.named_modules() if isinstance(module, torch.nn.Embedding)
    }
    return {
        name: tensor
        for name, tensor in model.state_dict().items()
        if not _IN_A_BLOCK.search(name) and ("emb" in name or name.rpartition(".")[0] in tables)
    }


@contextmanager
def _quiet() -> Iterator[None]:
    """Keep transformers from listing every weight of the heads that are left off."""
    logging: Any = transformers.utils.logging
    level = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)
