"""What a model is trained on: texts, and the gaps in them for each epoch."""

from dataclasses import dataclass
from typing import NamedTuple


class Example(NamedTuple):
    """One gap to learn: `texts[text][start:end]`, given what is around it."""

    text: int
    start: int
    end: int


@dataclass(frozen=True)
class Curriculum:
    """The texts and gaps to train on."""

    texts: list[str]
    #: The texts that a new tokenizer may learn from.
    vocabulary_texts: list[int]
    #: Each epoch's examples, in the order to show them.
    epochs: list[list[Example]]
    validation: list[Example]


@dataclass(frozen=True)
class Documents(Curriculum):
    """Whole texts to learn from left to right, as in pretraining. Each example spans its text."""

    #: Sets its cache key apart from that of gaps which happen to span their texts.
    left_to_right: bool = True

    @classmethod
    def once(cls, texts: list[str], validation: list[str]) -> "Documents":
        """Return one epoch over `texts`, in their order."""
        both = texts + validation
        examples = [Example(index, 0, len(text)) for index, text in enumerate(both)]
        return cls(both, list(range(len(texts))), [examples[: len(texts)]], examples[len(texts) :])
