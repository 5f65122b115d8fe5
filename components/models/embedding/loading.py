"""Loads a model to embed with, from safetensors only, and reads how its authors pool it."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers

from codelantern.components.models.backend import Weights
from codelantern.components.models.embedding.network import Network
from codelantern.components.models.hf.backend import revision_of
from codelantern.components.models.hf.loading import load_tokenizer, pretrained, read_settings
from codelantern.errors import ConfigError

_WHAT = "a text model"
#: The account that the hub converts weights with.
_CONVERTER = "SFconvertbot"
#: The names that sentence-transformers has for each pooling.
_POOLINGS = {
    **{"mean_tokens": "mean", "mean": "mean", "mean_sqrt_len_tokens": "mean"},
    **{"cls_token": "first", "cls": "first", "lasttoken": "last"},
    **{"max_tokens": "max", "max": "max"},
}
_log = logging.getLogger("codelantern")


def load_network(
    weights: Weights, dtype: str, pooling: str, max_tokens: int | None, converted: bool
) -> Network:
    """Load an embedding model, with its authors' pooling and length unless these are set."""
    on_hub = not Path(weights.name).is_absolute()
    if on_hub:
        # Given a branch, transformers would ask the hub to convert pickled weights.
        weights = replace(weights, revision=revision_of(weights).rpartition("@")[2])
    tokenizer = load_tokenizer(weights, _WHAT)
    tokenizer.truncation_side = "right"
    model = _model(weights, conversion(weights) if converted and on_hub else None, dtype)

    positions = getattr(model.config, "max_position_embeddings", None)
    limit = min(positions or tokenizer.model_max_length, tokenizer.model_max_length)
    if max_tokens and positions and max_tokens > limit:
        raise ConfigError(
            f"embedder.max_tokens={max_tokens} is more than {weights.name} can read. "
            f"Set it to {limit} or less."
        )
    usual = (read_settings(weights, "sentence_bert_config.json") or {}).get("max_seq_length")
    # A tokenizer that knows no limit gives a huge number.
    length = max_tokens or min(usual or limit, limit if limit < 10**6 else 512)
    return Network(model, tokenizer, _pooling(weights) if pooling == "auto" else pooling, length)


def conversion(weights: Weights) -> str | None:
    """Return the commit in which the hub added safetensors to this very commit, if it has."""
    api = huggingface_hub.HfApi()
    try:
        for request in api.get_repo_discussions(
            weights.name, author=_CONVERTER, discussion_type="pull_request"
        ):
            commits = api.list_repo_commits(weights.name, revision=request.git_reference)
            if request.author == _CONVERTER and [c.commit_id for c in commits[1:2]] == [
                weights.revision
            ]:
                return commits[0].commit_id
    except Exception as error:  # Each version of the hub's client has other errors for a network.
        _log.warning("The hub did not list the conversions of %s: %r", weights.name, error)
    return None


def _model(weights: Weights, converted: str | None, dtype: str) -> Any:
    """Load the part of a model that reads its input: of an encoder and a decoder, the first."""
    config = pretrained(transformers.AutoConfig, weights, _WHAT)
    # Before version 5 every config had this, and code on the hub such as CodeT5+'s relies on it.
    config.is_decoder = getattr(config, "is_decoder", False)
    verbosity: Any = transformers.utils.logging
    level = verbosity.get_verbosity()
    verbosity.set_verbosity_error()
    try:
        whole, loaded = pretrained(
            transformers.AutoModel,
            replace(weights, revision=converted or weights.revision),
            _WHAT,
            config=config,
            code_revision=weights.revision,
            dtype=getattr(torch, dtype),
            use_safetensors=True,
            output_loading_info=True,
        )
    finally:
        verbosity.set_verbosity(level)
    halved = hasattr(whole, "encoder") and hasattr(whole, "decoder")
    unused = ("pooler", "decoder") if halved else ("pooler",)
    # Transformers fills a gap with random weights.
    if gaps := sorted(key for key in loaded["missing_keys"] if not key.startswith(unused)):
        raise ConfigError(
            f"embedder.name={weights.name} has no weights for {gaps[0]} ({len(gaps)} in all). "
            "Give a whole checkpoint."
        )
    return whole.get_encoder() if halved else whole


def _pooling(weights: Weights) -> str:
    poolings = ["mean"]
    for module in read_settings(weights, "modules.json") or []:
        step = str(module.get("type")).rpartition(".")[2]
        if step == "Pooling":
            modes = read_settings(weights, f"{module['path']}/config.json") or {}
            poolings = [mode.removeprefix("pooling_mode_") for mode in modes if modes[mode] is True]
            poolings = [str(modes["pooling_mode"])] if "pooling_mode" in modes else poolings
            poolings = [mode for mode in poolings if mode != "include_prompt"]
        elif step not in ("Transformer", "Normalize"):
            poolings = [step]
            break
    if len(poolings) != 1 or poolings[0] not in _POOLINGS:
        raise ConfigError(
            f"embedder.name={weights.name} is pooled in a way that is not supported "
            f"({', '.join(poolings)}). To go without that, set embedder.pooling=mean."
        )
    return _POOLINGS[poolings[0]]
