"""An embedder's vectors, each computed once and kept as a value in the cache."""

import base64
import hashlib
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from codelantern.components.models.embedding import Embedded, Embedder
from codelantern.context import Context
from codelantern.errors import ConfigError
from codelantern.store.files import digest

_BATCH = 256
_SPACE = "vectors"
_DAMAGED = (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile)


@dataclass(frozen=True)
class _Stored:
    #: Little-endian float32, in Base64.
    vector: str
    truncated: bool


class CachedEmbedder:
    """An `Embedder` that caches another."""

    def __init__(self, embedder: Embedder, context: Context) -> None:
        self._embedder = embedder
        self._context = context
        self._identity = embedder.identity()
        self._digest = digest(self._identity)
        context.models[str(self._identity["name"])] = str(self._identity["revision"])

    def identity(self) -> dict[str, object]:
        return self._identity

    def embed(self, texts: Sequence[str], what: str | None = "text") -> Embedded:
        """Return the texts' vectors. Cut texts count as truncated_embedded_`what`, also cached."""
        self._migrate()
        keys = [text_key(text) for text in texts]
        wanted = dict(zip(keys, texts, strict=True))
        embedded = self._read(wanted)
        self._context.usage["cached_embeddings"] += len(embedded)
        # By length, so that a batch needs little padding.
        missing = sorted(wanted.keys() - embedded.keys(), key=lambda key: (len(wanted[key]), key))
        for batch in self._context.batches("Embedding", missing, _BATCH):
            with self._context.cache.lock(_SPACE, ([self._digest, key] for key in batch)):
                embedded |= self._read(batch)
                if left := {key: wanted[key] for key in batch if key not in embedded}:
                    embedded |= self._compute(left)
        truncated = np.array([embedded[key].truncated for key in keys], dtype=bool)
        if what and truncated.any():
            self._context.counts[f"truncated_embedded_{what}"] += int(truncated.sum())
        vectors = np.array([embedded[key].vectors for key in keys], dtype=np.float32)
        return Embedded(vectors, truncated)

    def _compute(self, texts: dict[str, str]) -> dict[str, Embedded]:
        vectors, truncated = self._embedder.embed(list(texts.values()))
        if not np.isfinite(vectors).all():
            raise ConfigError(
                f"{self._identity['name']} gave a vector that is not finite. "
                "Set embedder.dtype=float32, or choose another model."
            )
        self._write(texts, Embedded(vectors, truncated))
        self._context.usage["embeddings"] += len(texts)
        return {key: Embedded(vectors[row], truncated[row]) for row, key in enumerate(texts)}

    def _write(self, keys: Iterable[str], embedded: Embedded) -> None:
        for key, vector, truncated in zip(keys, *embedded, strict=True):
            text = base64.b64encode(vector.astype("<f4").tobytes()).decode()
            stored = _Stored(text, bool(truncated))
            self._context.cache.put(_SPACE, [self._digest, key], asdict(stored))

    def _read(self, keys: Iterable[str]) -> dict[str, Embedded]:
        return {
            key: Embedded(
                np.frombuffer(base64.b64decode(stored.vector), "<f4"), np.array(stored.truncated)
            )
            for key in keys
            if (stored := self._context.cache.get(_SPACE, [self._digest, key], _Stored))
        }

    def _migrate(self) -> None:
        """Take over the vectors that release 0.1.0 stored, in a file for each batch."""
        cache = self._context.cache
        stamp = {"format": 1, "embedder": self._identity}
        folder = cache.location(_SPACE, stamp)
        if not folder.exists():
            return
        with cache.lock(_SPACE, [stamp]):
            for file in folder.glob("*.npz"):
                with suppress(*_DAMAGED):
                    self._write(*_read_released(file))
            cache.close()
            shutil.rmtree(folder, ignore_errors=True)


def text_key(text: str) -> str:
    """Return the key under which a text's vector is stored."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def _read_released(file: Path) -> tuple[list[str], Embedded]:
    """Return a file's keys and vectors, or raise ValueError unless there is one for each."""
    with file.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
        keys = arrays["keys"]
        vectors = arrays["vectors"]
        truncated = arrays["truncated"]
    if not vectors.shape[:-1] == truncated.shape == keys.shape:
        raise ValueError(f"{file} has arrays of different lengths.")
    return keys.astype(str).tolist(), Embedded(vectors, truncated)
