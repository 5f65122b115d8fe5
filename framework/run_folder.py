"""The run folder on disk, and the Result that reads one."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from codelantern.errors import ConfigError
from codelantern.files import read_json, read_lines, write_json, write_text
from codelantern.findings import Metrics
from codelantern.job import PLUMBING, Job, flatten

FORMAT = 1
CONFIG, STATE, METRICS = "config.yaml", "run.json", "metrics.json"
RECORDS, CURVES, REPORT, LOG, LOCK = (
    "records.jsonl",
    "curves.jsonl",
    "report.html",
    "run.log",
    ".lock",
)


@dataclass(frozen=True)
class Result:
    """A finished run."""

    run_dir: Path
    metrics: Metrics

    @property
    def report(self) -> Path:
        return self.run_dir / REPORT

    @cached_property
    def records(self) -> list[dict[str, Any]]:
        return list(read_lines(self.run_dir / RECORDS))


def read_state(folder: Path) -> dict[str, Any]:
    """The folder's run.json, or nothing if there is none."""
    state = read_json(folder / STATE)
    if not isinstance(state, dict) or not isinstance(state.get("format"), int):
        return {}
    if state["format"] > FORMAT:
        raise ConfigError(
            f"{folder} was written by a newer Codelantern (format {state['format']}). Upgrade."
        )
    return state


def write_state(folder: Path, state: dict[str, Any]) -> None:
    write_json(folder / STATE, {"format": FORMAT, **state})


def config_text(config: dict[str, Any]) -> str:
    return yaml.safe_dump(config, sort_keys=False, allow_unicode=True, width=1000)


def write_config(job: Job) -> None:
    write_text(job.run_dir / CONFIG, config_text({"format": FORMAT, **job.resolved}))


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config = yaml.safe_load((folder / CONFIG).read_bytes())
    except (OSError, yaml.YAMLError):
        return {}
    return config if isinstance(config, dict) else {}


def require_usable(job: Job) -> None:
    """Refuse a run folder whose contents we would destroy, and folders that cannot be made."""
    require_writable("run_dir", job.run_dir)
    require_writable("cache_dir", job.cache_dir)
    folder = job.run_dir
    state = read_state(folder)
    if not state:
        # Hidden files and logs may be there, as a shell or a cluster makes them before we start.
        taken = [it for it in folder.glob("[!.]*") if it.suffix not in (".log", ".out", ".err")]
        if taken and not (folder / LOCK).exists():
            raise ConfigError(
                f"run_dir={folder} is not a run folder, and holds {min(taken).name}. "
                "Choose a new or empty one."
            )
    elif state.get("hash") != job.hash:
        there, here = flatten(read_config(folder)), flatten(job.resolved)
        changes = [
            f"{key} is {there.get(key)} there and {here.get(key)} here"
            for key in here | there
            if there.get(key) != here.get(key)
            and key.partition(".")[0] not in ("format", "run_dir", "cache_dir", *PLUMBING)
        ]
        if changes:
            raise ConfigError(
                f"run_dir={folder} holds another config: {'; '.join(changes[:3])}. "
                "Choose another run_dir, or delete that folder."
            )


def require_writable(key: str, folder: Path) -> None:
    existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise ConfigError(
            f"{key}={folder}: {existing} is not a folder that you can write to. Choose another."
        )
