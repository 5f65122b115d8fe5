"""Holds a tokenizer to the `tokenizer.json` that its authors published.

Transformers 5 rebuilds a tokenizer from its class, and takes little but the vocabulary from that
file. SmolLM2's then splits the blanks before a digit differently, and some lose every blank.
"""

import logging
import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from tokenizers import Tokenizer

_STAGES = ("normalizer", "pre_tokenizer", "model", "decoder")
#: Text on which pipelines differ: blanks, digits, case, punctuation, scripts and Unicode forms.
_PROBE = (
    "def parseHTTPReply(x_1, *args):  # It's 'DONE', I'LL say\n"
    "    total = 1234567 + x_1[0]**2.5e-3;\n\n\tif a->b != c: /* ok */\r\n"
    "        42\n  7 é e\u0301 ﬁ \uff21 ² ß Привет 日本語123 नमस्ते 🙂\u00a0end.  \n\n\n}"
)
#: A line with the blanks before it. Prompts share most of theirs, so each is compared once.
_LINE = re.compile(r"\s*[^\n]*")
#: For each corrected tokenizer, whether the rebuilt one read a text otherwise.
_MISREAD: WeakKeyDictionary[Any, Callable[[str], bool]] = WeakKeyDictionary()
_log = logging.getLogger("codelantern")


def correct(tokenizer: Any, file: Path) -> None:
    """Give a tokenizer the pipeline of its file, if the two disagree."""
    backend = tokenizer.backend_tokenizer
    other = Tokenizer.from_file(str(file))
    for pipeline in (backend, other):
        pipeline.no_padding()
        pipeline.no_truncation()
    if _disagree(backend, other, _PROBE):
        _log.info("Transformers rebuilt the tokenizer otherwise than %s, which is used.", file)
        for stage in _STAGES:
            published = getattr(other, stage)
            setattr(other, stage, getattr(backend, stage))
            setattr(backend, stage, published)
        _MISREAD[tokenizer] = lru_cache(2**16)(partial(_disagree, backend, other))


def correction_key(tokenizer: Any, texts: Iterable[str] | None = None) -> dict[str, str]:
    """Return a cache key's part, which is empty unless the correction changes one of these texts.

    Without `texts`, it is empty only if the tokenizer needed no correction.
    """
    misreads = _MISREAD.get(tokenizer)
    lines = (line for text in texts or () for line in _LINE.findall(text))
    is_changed = misreads is not None and (texts is None or any(map(misreads, lines)))
    return {"tokenizer": "published"} if is_changed else {}


def _disagree(first: Tokenizer, second: Tokenizer, text: str) -> bool:
    return _round_trip(first, text) != _round_trip(second, text)


def _round_trip(pipeline: Tokenizer, text: str) -> tuple[list[int], str] | None:
    try:
        ids = pipeline.encode(text, add_special_tokens=False).ids
    except Exception:  # the library raises no narrower type, as for a missing unknown token
        return None
    return ids, pipeline.decode(ids)
