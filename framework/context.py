"""What a component gets from the run that it is part of."""

import json
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from codelantern.cache import Cache
from codelantern.files import digest


@dataclass
class Context:
    """Handed to any parameter that is annotated with this class."""

    seed: int
    threads: int
    #: The run folder, for a study's own files.
    folder: Path
    cache: Cache
    _records: TextIO
    #: Takes the name of a curve and one of its points, which has a "step".
    curve: Callable[[str, dict[str, float]], None] = lambda name, point: None
    #: Items left out or cut short, under names that start with skipped_, truncated_ or failed_.
    #: They join the metrics. A run with failed items tries them again when it is launched again.
    counts: Counter[str] = field(default_factory=Counter)
    #: What this launch paid for. It depends on the cache, so it stays out of the metrics.
    usage: Counter[str] = field(default_factory=Counter)
    #: The version of each model that was used.
    models: dict[str, str] = field(default_factory=dict)

    def random(self, *purpose: str | int) -> random.Random:
        """A generator that depends on the seed and `purpose` alone, not on earlier draws."""
        return random.Random(digest([self.seed, *purpose]))

    def record(self, id: str, group: str, **fields: Any) -> None:
        """Add a line to records.jsonl. `id` is the same for the same item in any run."""
        line = json.dumps({"id": id, "group": group, **fields}, allow_nan=False)
        self._records.write(line + "\n")
