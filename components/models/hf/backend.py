"""The back end for causal models in the Hugging Face format. Torch loads on the first call."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from codelantern.components.models.backend import (
    Abilities,
    Completion,
    Failure,
    Likelihood,
    Passage,
    Request,
    Weights,
)
from codelantern.components.models.formats import Detect, Infill
from codelantern.components.models.hf.infilling import encoding_version
from codelantern.components.models.hf.thinking import Thinking
from codelantern.context import Context
from codelantern.errors import ConfigError, Stopped
from codelantern.marks import Added, Input, Permission
from codelantern.registry import register
from codelantern.store.files import digest_path, visible_files
from codelantern.store.watching import Watch, watch
from codelantern.threads import use_threads

if TYPE_CHECKING:
    from codelantern.components.models.formats import Format
    from codelantern.components.models.hf.batches import Batcher
    from codelantern.components.models.hf.prompting import Prompter

#: Raise this when a change to the prompts' encoding or to decoding changes an answer.
_DECODING_VERSION = 1
#: Raise this when a change to batches or kernels rounds otherwise. Only 16 bits need it in the key.
_ENGINE_VERSION = 2
#: The devices of NVIDIA's, AMD's and WSL's drivers. Asking torch takes a second and 200 MB.
_GPU_DRIVERS = (Path("/dev/nvidiactl"), Path("/dev/kfd"), Path("/dev/dxg"))


@register("model", "hf")
@dataclass
class HuggingFace:
    """A causal language model from the Hugging Face hub or a folder, run in this process."""

    context: Context
    name: Annotated[str | None, Input(or_name=True)] = None
    #: A branch, tag or commit on the hub. It is saved as the commit.
    revision: str | None = None
    device: Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")] = "auto"
    #: `auto` is bfloat16 on a GPU that has it, or else float32. It is saved as what it came to.
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "float32"
    batch_size: Annotated[int, Field(ge=1)] = 32
    trust_remote_code: Annotated[bool, Permission("remote-code")] = False
    infill: Infill | None = None
    #: Turn a chat model's reasoning on or off. By default it is as the model's template has it.
    thinking: Annotated[bool | None, Added()] = None
    #: Tokens for reasoning, beside the answer's. With 0, a model that thinks gets 16,384.
    reasoning_tokens: Annotated[int, Field(ge=0), Added()] = 0

    @staticmethod
    def preflight(settings: dict[str, Any]) -> dict[str, Any]:
        """Check the device and the weights. Return the dtype and commit to pin in the config."""
        if settings["device"].startswith("cuda"):
            import torch

            if torch.cuda.device_count() <= int(settings["device"].partition(":")[2] or 0):
                raise ConfigError(f"model.device={settings['device']}: no such GPU. Use cpu.")
        pins = {"dtype": _auto_dtype(settings["device"])} if settings.get("dtype") == "auto" else {}
        if (name := settings["name"]) is None:
            return pins
        if not Path(name).is_absolute():
            return pins | {"revision": _commit(name, settings["revision"])}
        if not (Path(name, "config.json").is_file() and any(Path(name).glob("*.safetensors"))):
            raise ConfigError(
                f"model.name={name} needs a config.json and weights as .safetensors. "
                "Give a folder that save_pretrained wrote."
            )
        return pins

    def weights(self) -> Weights | None:
        return Weights(self.name, self.revision, self.trust_remote_code) if self.name else None

    def serving(self, folder: Path) -> "HuggingFace":
        return replace(self, name=str(folder), revision=None)

    def identity(self) -> dict[str, Any]:
        from codelantern.components.models.hf.loading import context_key

        weights = self._weights()
        self._check_files()
        # The format that a model gets by its tokenizer is covered by its revision.
        chosen = self.infill is not None and not isinstance(self.infill, Detect)
        return {
            **({"format": self._format and asdict(self._format)} if chosen else {}),
            **encoding_version(self._tokenizer),
            **context_key(self._config),
            **(self._rounding() if self.depends_on_batch() else {}),
            "name": weights.name,
            "revision": revision_of(weights),
            "dtype": self.dtype,
            "decoding": _DECODING_VERSION,
            "device": self.device.partition(":")[0],
            "versions": [metadata.version(name) for name in ("torch", "transformers")],
        }

    def conditions(self, work: Request | Passage) -> dict[str, Any]:
        """Return what else decides this one result, for its cache key."""
        from codelantern.components.models.hf.tokenizer import correction_key

        if isinstance(work, Passage):
            return correction_key(self._tokenizer, [work.before + work.text])
        texts = [work.prompt, work.suffix or "", *(f"\n{text}" for _, text in work.messages)]
        thinking = self._thinking
        is_set = work.messages and (thinking.room or thinking.switch is not None)
        return (asdict(thinking) if is_set else {}) | correction_key(self._tokenizer, texts)

    def abilities(self) -> Abilities:
        if self._format:
            return Abilities("infill", scores=True, chats=self._chats)
        return Abilities("cloze" if self._chats else "left_to_right", scores=True)

    def depends_on_batch(self) -> bool:
        """Return whether a generated answer can change with what else is asked, as in 16 bits."""
        return self.dtype != "float32"

    def generate(self, requests: Sequence[Request]) -> list[Completion | Failure]:
        return self._in_order(requests)

    def score(self, passages: Sequence[Passage]) -> list[Likelihood | Failure]:
        return self._in_order(passages)

    def stream(
        self, work: Sequence[Request | Passage]
    ) -> Iterator[tuple[int, Completion | Likelihood | Failure]]:
        """Yield each result with its index as it ends. Stop if the weights' files have changed."""
        from codelantern.components.models.hf.decoding import end_tokens, generate
        from codelantern.components.models.hf.scoring import score

        self._check_files()
        prompter, batcher = self._ready()
        asked: Any = work
        results: Iterator[tuple[int, Completion | Likelihood | Failure]]
        if work and isinstance(work[0], Passage):
            results = score(asked, prompter, batcher)
        else:
            results = generate(asked, prompter, batcher, end_tokens(batcher.model, prompter))
        for result in results:
            # Weights may be mapped from their files, so a change reaches a loaded model too.
            self._check_files()
            yield result

    def _in_order(self, work: Sequence[Request | Passage]) -> list[Any]:
        results = dict(self.stream(work))
        return [results[index] for index in range(len(work))]

    def _rounding(self) -> dict[str, Any]:
        """Return what decides how 16 bits are rounded, but for the batch itself."""
        from codelantern.components.models.hf.kernels import hardware

        return {
            "batch_size": self.batch_size,
            "threads": self.context.threads,
            "hardware": hardware(self.device),
            "engine": _ENGINE_VERSION,
        }

    def _check_files(self) -> None:
        if changed := self._files.changed():
            raise Stopped(
                f"{changed} changed while the model was in use. No answer since then was kept. "
                "Run the command again once the model's folder stays as it is."
            )

    @cached_property
    def _files(self) -> Watch:
        """The files of a model in a folder, as they were before any was read."""
        files = Watch()
        if (folder := Path(self._weights().name)).is_absolute():
            with files.recording():
                for file in visible_files(folder):
                    watch(file)
        return files

    def _ready(self) -> "tuple[Prompter, Batcher]":
        use_threads(self.context.threads)
        return self._loaded

    @cached_property
    def _loaded(self) -> "tuple[Prompter, Batcher]":
        from codelantern.components.models.hf.batches import Batcher
        from codelantern.components.models.hf.kernels import speed_up
        from codelantern.components.models.hf.loading import context_length, load_on
        from codelantern.components.models.hf.prompting import Prompter

        model = load_on(self.device, self._weights(), self.dtype)
        speed_up(model)
        length = context_length(model.config)
        prompter = Prompter(self._tokenizer, self._format, length, self._thinking)
        return prompter, Batcher(model, self.batch_size)

    @cached_property
    def _tokenizer(self) -> Any:
        from codelantern.components.models.hf.loading import load_tokenizer

        return load_tokenizer(self._weights())

    @cached_property
    def _config(self) -> Any:
        from codelantern.components.models.hf.loading import load_config

        return load_config(self._weights())

    @cached_property
    def _chats(self) -> bool:
        from codelantern.components.models.hf.chat import is_chat_model

        return is_chat_model(self._tokenizer, self._weights())

    @cached_property
    def _thinking(self) -> Thinking:
        return Thinking.of(self._tokenizer, self.thinking, self.reasoning_tokens)

    @cached_property
    def _format(self) -> "Format | None":
        return (self.infill or Detect()).format(self._tokenizer)

    def _weights(self) -> Weights:
        if weights := self.weights():
            return weights
        raise ConfigError("This study needs a model. Set model.name to a hub name or a folder.")


def _auto_dtype(device: str) -> str:
    """Return bfloat16 for a GPU that has it. A CPU gets float32, in which answers are exact."""
    if device == "cpu" or not any(driver.exists() for driver in _GPU_DRIVERS):
        return "float32"
    import torch

    native = torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    return "bfloat16" if native else "float32"


def revision_of(weights: Weights) -> str:
    """Return what tells these weights from any others: a folder's digest, or a hub's commit."""
    if Path(weights.name).is_absolute():
        return digest_path(Path(weights.name))
    return f"{weights.name}@{_commit(weights.name, weights.revision)}"


@cache  # so that the jobs of a sweep agree on it
def _commit(name: str, revision: str | None) -> str:
    from huggingface_hub import hf_hub_download

    try:
        # The file lands in a folder that is named after the commit, also when we are offline.
        return Path(hf_hub_download(name, "config.json", revision=revision)).parent.name
    except (OSError, ValueError) as error:
        raise ConfigError(
            f"model.name={name} is not a folder here, and the hub did not give it"
            f"{f' at model.revision={revision}' if revision else ''} ({type(error).__name__}). "
            "Check the spelling and your connection. A gated model needs HF_TOKEN."
        ) from error
