"""Batched decoding. Prompts of like length share a batch, and a row leaves it when it is done."""

import inspect
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import torch

from codelantern.components.models.backend import Completion, Failure, Request, Weights
from codelantern.components.models.infilling import SENTINELS, encode, infill_prompt
from codelantern.components.models.loading import context_length, load
from codelantern.errors import ConfigError
from codelantern.files import digest


@dataclass
class _Row:
    request: Request
    prompt: list[int]
    limit: int
    truncated: bool
    generator: torch.Generator
    tokens: list[int] = field(default_factory=list)
    answer: Completion | Failure | None = None


class Decoder:
    def __init__(self, weights: Weights, device: str, dtype: str, threads: int) -> None:
        if device == "auto":
            device = "cuda" if torch.cuda.is_available() else "cpu"
        self._threads = threads
        model, self._tokenizer = load(weights, dtype)
        self._model = model.to(device).eval()
        # Transformers renamed this argument within version 5.
        renamed = "cache" in inspect.signature(model.forward).parameters
        self._cache_name = "cache" if renamed else "past_key_values"
        own_ends = model.generation_config.eos_token_id
        vocabulary = self._tokenizer.get_added_vocab()
        self._ends = {
            self._tokenizer.eos_token_id,
            *(own_ends if isinstance(own_ends, list) else [own_ends]),
            *(vocabulary.get(sentinel) for sentinel in SENTINELS),
        }

    def generate(self, requests: Sequence[Request], batch_size: int) -> list[Completion | Failure]:
        torch.set_num_threads(self._threads)
        rows = [self._row(request) for request in requests]
        by_length = sorted(rows, key=lambda row: len(row.prompt))
        for start in range(0, len(rows), batch_size):
            try:
                self._decode(by_length[start : start + batch_size])
            except torch.OutOfMemoryError:
                continue
        return [row.answer or Failure("out of memory; lower model.batch_size") for row in rows]

    def _row(self, request: Request) -> _Row:
        context = context_length(self._model)
        room = context - min(request.max_tokens, context // 2)
        if request.suffix is not None:
            ids, truncated = infill_prompt(self._tokenizer, request.prompt, request.suffix, room)
        else:
            whole = self._whole_prompt(request)
            ids, truncated = whole[-room:], len(whole) > room
        generator = torch.Generator().manual_seed(int(digest(asdict(request))[:15], 16))
        return _Row(request, ids, min(request.max_tokens, context - len(ids)), truncated, generator)

    def _whole_prompt(self, request: Request) -> list[int]:
        tokenizer = self._tokenizer
        if not request.messages:
            start = [it for it in tokenizer.encode("") if it == tokenizer.bos_token_id]
            return start + encode(tokenizer, request.prompt) or [tokenizer.eos_token_id]
        if not tokenizer.chat_template:
            raise ConfigError(
                f"model.name={tokenizer.name_or_path} has no chat template. Choose a chat model."
            )
        messages = [{"role": role, "content": content} for role, content in request.messages]
        return list(
            tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)
        )

    @torch.inference_mode()
    def _decode(self, rows: list[_Row]) -> None:
        device, width = self._model.device, max(len(row.prompt) for row in rows)
        ids = torch.tensor([[0] * (width - len(row.prompt)) + row.prompt for row in rows])
        mask = torch.arange(width) >= torch.tensor([[width - len(row.prompt)] for row in rows])
        ids, mask = ids.to(device), mask.long().to(device)
        cache: Any = None
        while rows:
            output = self._model(
                input_ids=ids,
                attention_mask=mask,
                position_ids=(mask.cumsum(1) - 1).clamp(min=0)[:, -ids.shape[1] :],
                use_cache=True,
                logits_to_keep=1,
                **{self._cache_name: cache},
            )
            for row, logits in zip(rows, output.logits[:, -1].float().cpu(), strict=True):
                self._advance(row, logits)
            cache = output[self._cache_name]
            going = [index for index, row in enumerate(rows) if row.answer is None]
            if len(going) < len(rows):
                rows, mask = [rows[index] for index in going], mask[going]
                cache.batch_select_indices(torch.tensor(going, dtype=torch.long, device=device))
            ids = torch.tensor([row.tokens[-1:] for row in rows], device=device)
            mask = torch.nn.functional.pad(mask, (0, 1), value=1)

    def _advance(self, row: _Row, logits: torch.Tensor) -> None:
        request = row.request
        if logits.isnan().any():
            row.answer = Failure("the model's output is not a number; try model.dtype=float32")
            return
        if request.temperature:
            chances = (logits / request.temperature).softmax(0)
            row.tokens.append(int(torch.multinomial(chances, 1, generator=row.generator)))
        else:
            row.tokens.append(int(logits.argmax()))
        ended, full = row.tokens[-1] in self._ends, len(row.tokens) >= row.limit
        if not (ended or full or request.stop):
            return
        text = self._tokenizer.decode(
            row.tokens[:-1] if ended else row.tokens, clean_up_tokenization_spaces=False
        )
        cuts = [text.index(stop) for stop in request.stop if stop in text]
        if ended or full or cuts:
            row.answer = Completion(
                text[: min(cuts, default=None)],
                "stop" if ended or cuts else "length",
                len(row.prompt),
                len(row.tokens),
                row.truncated,
            )
