"""Which of the files that share a name goes with a path: a test with its code, or the reverse."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np

from codelantern.components.score.items import Item


class Candidates:
    """Files to choose from, indexed by the names of their folders."""

    def __init__(self, files: Sequence[Item]) -> None:
        self._files = sorted(files, key=lambda file: len(_folders(file.path)))
        holders: dict[str, list[int]] = {}
        for number, file in enumerate(self._files):
            for folder in _folders(file.path):
                holders.setdefault(folder, []).append(number)
        self._holders = {folder: np.array(numbers) for folder, numbers in holders.items()}

    def nearest(self, path: str) -> Item:
        """Return the file that shares the most folders with a path, then has the fewest others."""
        shared = np.zeros(len(self._files), np.int16)
        for folder in self._holders.keys() & _folders(path):
            shared[self._holders[folder]] += 1
        return self._files[shared.argmax()]


def _folders(path: str) -> set[str]:
    return set(PurePosixPath(path).parent.parts)
