"""Trains a causal model on gaps or whole texts, with the loss on every token as real ones have."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import tokenizers
import torch
import transformers
from torch.utils.data import DataLoader

from codelantern.components.models.backend import Weights
from codelantern.components.models.formats import EXACT_CUTS, TAUGHT, Format
from codelantern.components.models.hf.infilling import END, SENTINELS, encode, infill_prompt
from codelantern.components.models.hf.loading import context_length, load, no_progress_bars
from codelantern.components.models.tuning.curriculum import Curriculum, Documents, Example
from codelantern.components.models.tuning.packing import packed_logits
from codelantern.components.models.tuning.settings import FullSettings, LoraSettings
from codelantern.context import Context
from codelantern.threads import use_threads

_IGNORED = -100
#: Text further from the gap than this many characters for each token cannot fit anyway.
_CHARS_PER_TOKEN = 8


def train(
    tuning: FullSettings,
    base: Weights | None,
    base_format: Format | None,
    curriculum: Curriculum,
    folder: Path,
    scratch: Path,
) -> dict[str, Any]:
    """Train every weight and save the model in `folder`. Return the other fields of `Trained`."""
    begin(tuning.context)
    if base:
        model, tokenizer = load(base)
        prepare(model, tokenizer, base_format, curriculum)
    else:
        model, tokenizer = _new(tuning, curriculum)
    rate = tuning.learning_rate or (5e-5 if base else 2e-3)
    module = InfillModule(
        model,
        tokenizer,
        base_format or TAUGHT,
        curriculum,
        rate,
        tuning.batch_size,
        tuning.max_tokens,
    )
    facts = fit(tuning, module, curriculum, scratch)
    save(model, tokenizer, folder)
    return facts


def begin(context: Context) -> None:
    """Set torch's threads and seed."""
    use_threads(context.threads)
    torch.manual_seed(context.seed)


def prepare(
    model: Any, tokenizer: Any, base_format: Format | None, curriculum: Curriculum
) -> list[int]:
    """Give a pretrained model whichever special tokens it lacks, and return their ids."""
    known = len(tokenizer)
    has_gaps = not isinstance(curriculum, Documents)
    if has_gaps and base_format:
        tokenizer.init_kwargs[EXACT_CUTS] = True
    elif has_gaps:
        tokenizer.add_tokens(list(SENTINELS), special_tokens=True)
    if tokenizer.eos_token is None and not (has_gaps and base_format and base_format.stop):
        tokenizer.add_special_tokens({"eos_token": END})
    if len(tokenizer) > model.get_input_embeddings().num_embeddings:
        model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    return list(range(known, len(tokenizer)))


def fit(
    tuning: FullSettings | LoraSettings,
    module: "InfillModule",
    curriculum: Curriculum,
    scratch: Path,
) -> dict[str, Any]:
    """Run the trainer. Return the curve, the epochs kept and the count of truncated examples."""
    on_point = partial(tuning.context.curve, "training")
    curve = tuning.trainer.fit(module, len(curriculum.epochs), scratch, on_point)
    examples = Counter(example for epoch in curriculum.epochs for example in epoch)
    truncated = sum(count for example, count in examples.items() if module.encoded(example)[1])
    return {"curve": curve, "epochs": int(module.epochs_done), "truncated": truncated}


def save(model: Any, tokenizer: Any, folder: Path) -> None:
    """Save a model and its tokenizer as a Hugging Face folder."""
    with no_progress_bars():
        model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def _new(tuning: FullSettings, curriculum: Curriculum) -> tuple[Any, Any]:
    bpe = tokenizers.ByteLevelBPETokenizer()
    bpe.train_from_iterator(
        [curriculum.texts[index] for index in curriculum.vocabulary_texts],
        vocab_size=tuning.vocabulary,
        special_tokens=[END, *SENTINELS],
        show_progress=False,
    )
    library: Any = transformers
    tokenizer = library.PreTrainedTokenizerFast(
        tokenizer_object=tokenizers.Tokenizer.from_str(bpe.to_str()),
        eos_token=END,
        extra_special_tokens=list(SENTINELS),
    )
    config = library.LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=tuning.width,
        intermediate_size=2 * tuning.width,
        num_hidden_layers=tuning.layers,
        num_attention_heads=tuning.width // 32,
        max_position_embeddings=tuning.max_tokens,
        bos_token_id=None,
        eos_token_id=tokenizer.eos_token_id,
    )
    return library.LlamaForCausalLM(config), tokenizer


class InfillModule(pl.LightningModule):
    """A causal model with the data, loss and optimiser for learning gaps or whole texts."""

    epochs_done: torch.Tensor

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        form: Format,
        curriculum: Curriculum,
        learning_rate: float,
        batch_size: int,
        max_tokens: int,
    ) -> None:
        super().__init__()
        self.model = model.train()
        self._tokenizer = tokenizer
        self._curriculum = curriculum
        self._form = form
        self._end = tokenizer.convert_tokens_to_ids([*form.stop, tokenizer.eos_token][0])
        self._learning_rate = learning_rate
        self._batch_size = batch_size
        self._max_tokens = min(max_tokens, context_length(model.config))
        # A buffer, so that it belongs to whichever checkpoint is kept.
        self.register_buffer("epochs_done", torch.tensor(0))

    def train_dataloader(self) -> DataLoader[Example]:
        return self._loader(self._curriculum.epochs[self.current_epoch])

    def val_dataloader(self) -> DataLoader[Example]:
        return self._loader(self._curriculum.validation)

    def on_train_epoch_end(self) -> None:
        self.epochs_done.fill_(self.current_epoch + 1)

    def training_step(self, batch: torch.Tensor) -> torch.Tensor:
        return self._loss(batch, "train_loss")

    def validation_step(self, batch: torch.Tensor) -> torch.Tensor:
        return self._loss(batch, "val_loss")

    def configure_optimizers(self) -> Any:
        # A fused optimiser would undo float16's loss scaling only after the clipping.
        fused = self.trainer.precision != "16-mixed"
        trained = [weight for weight in self.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(
            trained, self._learning_rate, (0.9, 0.95), weight_decay=0.0, fused=fused
        )
        at_once = self._batch_size * self.trainer.world_size
        steps = sum(-(-len(epoch) // at_once) for epoch in self._curriculum.epochs)
        # Up over the first 5% of the steps, then level, then down over the last 40%.
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min(1, (step + 1) / (0.05 * steps), (1 - step / steps) / 0.4)
        )
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def configure_gradient_clipping(
        self, optimizer: Any, gradient_clip_val: Any = None, gradient_clip_algorithm: Any = None
    ) -> None:
        """Clip by norm. Lightning's own refuses a fused optimiser in any mixed precision."""
        if gradient_clip_val:
            torch.nn.utils.clip_grad_norm_(self.parameters(), gradient_clip_val)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        # Padding is on the right, where causal attention never sees it, so there is no mask.
        logits: torch.Tensor = self.model(input_ids=ids, use_cache=False).logits
        return logits

    def _loss(self, batch: torch.Tensor, name: str) -> torch.Tensor:
        if isinstance(self._curriculum, Documents):
            texts = [row[row != _IGNORED] for row in batch]
            logits = packed_logits(self.model, [text[:-1] for text in texts]).float()
            targets = torch.cat([text[1:] for text in texts])
        else:
            logits = self(batch[:, :-1].clamp(min=0)).flatten(0, 1)
            targets = batch[:, 1:].flatten()
        loss = torch.nn.functional.cross_entropy(logits, targets, ignore_index=_IGNORED)
        self.log(name, loss, on_step=False, on_epoch=True, batch_size=len(batch), sync_dist=True)
        return loss

    def _loader(self, examples: Any) -> DataLoader[Example]:
        # Lightning would give each DDP process a shuffling sampler; the order here is deliberate.
        sampler: Any = torch.utils.data.DistributedSampler(
            examples, self.trainer.world_size, self.global_rank, shuffle=False
        )
        return DataLoader(examples, self._batch_size, sampler=sampler, collate_fn=self._batch)

    def _batch(self, examples: Sequence[Example]) -> torch.Tensor:
        rows = [torch.tensor(self.encoded(example)[0]) for example in examples]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=_IGNORED)

    def encoded(self, example: Example) -> tuple[list[int], bool]:
        """Return the example's ids, and whether it was cut to fit."""
        text = self._curriculum.texts[example.text]
        if isinstance(self._curriculum, Documents):
            boundary = self._tokenizer.eos_token_id
            ids = [boundary, *encode(self._tokenizer, text), boundary]
            return ids[: self._max_tokens], len(ids) > self._max_tokens
        start = example.start
        end = example.end
        middle = [*encode(self._tokenizer, text[start:end]), self._end]
        rest = middle[self._max_tokens // 2 :]
        middle = middle[: self._max_tokens // 2]
        reach = _CHARS_PER_TOKEN * self._max_tokens
        prefix = text[max(0, start - reach) : start]
        suffix = text[end : end + reach]
        room = self._max_tokens - len(middle)
        prompt, cut = infill_prompt(self._tokenizer, prefix, suffix, room, self._form)
        return prompt + middle, cut or bool(rest) or len(prefix + suffix) < len(text) - end + start
