"""The one reader for tables. It reads JSON Lines, plain or gzipped, a row at a time."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from codelantern.components.data.source import MAX_BYTES, decode, wide_encoding
from codelantern.errors import ConfigError

MAX_LINE = 4 * MAX_BYTES


def is_table(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson", ".json"))


def read_rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row with its line number. Column names are lower-cased, with _ between words."""
    for number, line in enumerate(_lines(path), start=1):
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        try:
            row = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise ConfigError(
                f"{path}, line {number}: this is not a JSON object. "
                "JSON Lines has one whole object on each line."
            )
        yield number, {column_name(key): value for key, value in row.items()}


def column_name(header: str) -> str:
    return re.sub(r"[\s-]+", "_", header.strip().lower())


def _lines(path: Path) -> Iterator[str]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as raw:
            wide = wide_encoding(raw.read(1024))
            raw.seek(0)
            # Latin-1 keeps every byte, so that each line can be decoded as what it turns out to be.
            with io.TextIOWrapper(raw, wide or "latin-1", errors="replace") as stream:
                while line := stream.readline(MAX_LINE + 1):
                    if len(line) > MAX_LINE:
                        raise ConfigError(
                            f"{path} has a line of over {MAX_LINE:,} characters. Remove it."
                        )
                    yield line if wide else decode(line.encode("latin-1"))
    except (OSError, EOFError, zlib.error) as error:
        raise ConfigError(f"{path} cannot be read: {error}. Check the file.") from error
