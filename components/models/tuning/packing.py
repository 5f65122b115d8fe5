"""Runs texts of different lengths as one row, so that no arithmetic is spent on padding.

Each text attends to itself alone, so the logits are those of a padded batch.
"""

from typing import Any

import torch
import transformers
from transformers.integrations.sdpa_attention import sdpa_attention_forward

_ATTENTION = "codelantern_packed"


def _attend(
    module: Any, query: Any, key: Any, value: Any, mask: Any, lengths: list[int], **options: Any
) -> tuple[torch.Tensor, None]:
    """Attend within each text. A mask over the whole row would cost the square of its length."""
    texts = zip(*(states.split(lengths, 2) for states in (query, key, value)), strict=True)
    outputs = [
        sdpa_attention_forward(module, queries, keys, values, None, **options)[0]
        for queries, keys, values in texts
    ]
    return torch.cat(outputs, 1), None


transformers.AttentionInterface.register(_ATTENTION, _attend)


def packed_logits(model: Any, texts: list[torch.Tensor]) -> torch.Tensor:
    """Return the logits after each token of each text, one text after another."""
    lengths = [len(text) for text in texts]
    if not model.is_backend_compatible():  # it has attention code of its own
        padded = torch.nn.utils.rnn.pad_sequence(texts, batch_first=True)
        rows = model(input_ids=padded, use_cache=False).logits
        return torch.cat([row[:length] for row, length in zip(rows, lengths, strict=True)])
    model.config._attn_implementation = _ATTENTION
    ids = torch.cat(texts)
    positions = torch.cat([torch.arange(length, device=ids.device) for length in lengths])
    output = model(
        input_ids=ids[None], position_ids=positions[None], lengths=lengths, use_cache=False
    )
    logits: torch.Tensor = output.logits.squeeze(0)
    return logits
