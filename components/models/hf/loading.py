"""Loads a Hugging Face model, from safetensors only, with its tokenizer and config."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers

from codelantern.components.models.backend import Weights
from codelantern.components.models.hf.tokenizer import correct, correction_key
from codelantern.errors import ConfigError
from codelantern.store.files import read_json

_CAUSAL = "a causal language model"
#: What configs call the context length. The first is usual.
_LENGTHS = ("max_position_embeddings", "max_seq_len", "seq_length", "max_sequence_length")
_UNSTATED_LENGTH = 2048
#: The share of a GPU's free memory that weights may take. The rest is for decoding.
_WEIGHTS_SHARE = 0.8


def load(weights: Weights, dtype: str = "float32", **options: Any) -> tuple[Any, Any]:
    """Return a causal model and its tokenizer. `options` go to the model's `from_pretrained`."""
    tokenizer = load_tokenizer(weights)
    return _load_model(weights, dtype, **options), tokenizer


def load_tokenizer(weights: Weights, what: str = _CAUSAL) -> Any:
    """Return the tokenizer of these weights, as its `tokenizer.json` has it."""
    tokenizer = pretrained(transformers.AutoTokenizer, weights, what)
    if hasattr(tokenizer, "backend_tokenizer") and (file := _file(weights, "tokenizer.json")):
        correct(tokenizer, file)
    return tokenizer


def tokenizer_key(weights: Weights) -> dict[str, str]:
    """Return a cache key's part, which is empty unless the tokenizer has to be corrected."""
    return correction_key(load_tokenizer(weights, "a text model"))


def load_on(device: str, weights: Weights, dtype: str) -> Any:
    """Return a model to run. On `auto` or `cuda`, one too large for a GPU is spread over all."""
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    spread = device == "cuda" and torch.cuda.device_count() > 1 and not _fits(weights, dtype)
    too_large = ConfigError(
        f"model.name={weights.name} does not fit in the memory of model.device={device} as "
        f"{dtype}. Set model.dtype=bfloat16, choose a quantised copy, or use more GPUs."
    )
    try:
        model = _load_model(weights, dtype, device_map="balanced" if spread else {"": device})
    except torch.OutOfMemoryError as error:
        raise too_large from error
    if spread and {"cpu", "disk"} & set(getattr(model, "hf_device_map", {}).values()):
        raise too_large
    return model.eval()


def load_config(weights: Weights) -> Any:
    """Return the config of these weights."""
    return pretrained(transformers.AutoConfig, weights)


def read_settings(weights: Weights, name: str) -> Any:
    """Return the contents of a JSON file beside the weights, or None if there is none."""
    return read_json(file) if (file := _file(weights, name)) else None


def pretrained(kind: Any, weights: Weights, what: str = _CAUSAL, **options: Any) -> Any:
    """Call `kind.from_pretrained`, and turn its errors into a ConfigError with a remedy."""
    source = {"revision": weights.revision, "trust_remote_code": weights.trust_remote_code}
    try:
        with no_progress_bars():
            return kind.from_pretrained(weights.name, **source, **options)
    except ImportError as error:  # its words name the package, as for a quantised checkpoint
        reason = " ".join(str(error).split())
        raise ConfigError(f"model.name={weights.name} needs another package. {reason}") from error
    except (torch.OutOfMemoryError, MemoryError):
        raise
    except Exception as error:  # a damaged file gives whatever its reader happens to raise
        remedy = (
            "If you trust its authors, add model.trust_remote_code=true."
            if "trust_remote_code" in str(error)
            else f"It must be {what} with a tokenizer and safetensors weights."
        )
        reason = str(error).partition("\n")[0]
        raise ConfigError(f"model.name={weights.name} does not load: {reason} {remedy}") from error


def context_length(config: Any) -> int:
    """Return how many tokens a model can read, or 2,048 if its config does not say."""
    text = config.get_text_config(decoder=True)
    return int(next(filter(None, (getattr(text, name, 0) for name in _LENGTHS)), _UNSTATED_LENGTH))


def context_key(config: Any) -> dict[str, int]:
    """Return the context length as a cache key's part. The revision covers the usual setting."""
    length = context_length(config)
    usual = getattr(config, _LENGTHS[0], None) or _UNSTATED_LENGTH
    return {} if length == usual else {"context": length}


@contextmanager
def no_progress_bars() -> Iterator[None]:
    """Turn off the progress bars of transformers for a while."""
    logging: Any = transformers.utils.logging
    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()


def _file(weights: Weights, name: str) -> Path | None:
    if Path(weights.name).is_absolute():
        return file if (file := Path(weights.name, name)).is_file() else None
    with suppress(huggingface_hub.errors.EntryNotFoundError):
        return Path(huggingface_hub.hf_hub_download(weights.name, name, revision=weights.revision))
    return None


def _load_model(weights: Weights, dtype: str, **options: Any) -> Any:
    config = load_config(weights)
    _check_quantisation(config, weights)
    model, loading_info = pretrained(
        _auto_class(config),
        weights,
        dtype=getattr(torch, dtype),
        use_safetensors=True,
        output_loading_info=True,
        **options,
    )
    if gaps := sorted(loading_info["missing_keys"]):
        # Transformers fills them at random, and the model would then be scored on noise.
        raise ConfigError(
            f"model.name={weights.name} lacks {len(gaps)} of its weights, such as {gaps[0]}. "
            f"Give the whole checkpoint of {_CAUSAL}."
        )
    return model


def _auto_class(config: Any) -> Any:
    """Return the class that loads a model. Some that also read images are not listed as causal."""
    library: Any = transformers
    is_causal = type(config) in library.MODEL_FOR_CAUSAL_LM_MAPPING
    if not is_causal and type(config) in library.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        return library.AutoModelForImageTextToText
    return library.AutoModelForCausalLM


def _check_quantisation(config: Any, weights: Weights) -> None:
    """Refuse a method that transformers does not know, whose weights it would read as plain."""
    parts = (config, config.get_text_config(decoder=True))
    names = ("quantization_config", "quantization")
    settings = next(filter(None, (getattr(part, name, 0) for part in parts for name in names)), 0)
    if not isinstance(settings, dict):
        return
    from transformers.quantizers.auto import AUTO_QUANTIZATION_CONFIG_MAPPING

    method = settings.get("quant_method")
    is_bitsandbytes = settings.get("load_in_4bit") or settings.get("load_in_8bit")
    if method not in AUTO_QUANTIZATION_CONFIG_MAPPING and not is_bitsandbytes:
        raise ConfigError(
            f"model.name={weights.name} is quantised in a way that transformers does not read "
            f"({method or 'no quant_method, as in MLX'}). Choose another copy, or serve it with "
            "the tool that made it and use model=openai."
        )


def _fits(weights: Weights, dtype: str) -> bool:
    """Return whether a model's weights, were they not quantised, leave room on the current GPU."""
    config = load_config(weights)
    with torch.device("meta"):
        model = _auto_class(config).from_config(config, trust_remote_code=weights.trust_remote_code)
    free, _ = torch.cuda.mem_get_info()
    return bool(model.num_parameters() * getattr(torch, dtype).itemsize <= _WEIGHTS_SHARE * free)
