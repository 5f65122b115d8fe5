"""Has Python look for cycles less often while a job runs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 50_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """Collect after every 50,000 new objects, and not every few hundred.

    Torch and transformers make a million objects as they load, and a study's items add to them.
    Walking through those again and again takes a fifth of a short run.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0] and max(thresholds[0], _NEW_OBJECTS))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
