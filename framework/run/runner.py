"""Runs a checked job in its folder. It never exits the process, and knows no study."""

import io
import logging
import math
import numbers
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from codelantern.config.job import Job
from codelantern.config.schema import schema_of
from codelantern.config.slots import members
from codelantern.context import Context, Curve, ShardDone
from codelantern.errors import ConfigError
from codelantern.findings import Findings, Metrics, point_names
from codelantern.registry import Registry
from codelantern.report import page as report
from codelantern.report.console import close_bars
from codelantern.run.provenance import Stamps
from codelantern.store import run_folder as folders
from codelantern.store.cache import Cache
from codelantern.store.files import atomic_text, read_json, write_json
from codelantern.store.locks import locked
from codelantern.store.run_folder import Result
from codelantern.tracking import Tracking

_log = logging.getLogger("codelantern")


def execute(job: Job, registry: Registry, group: str | None = None) -> Result:
    """Run the job in its folder, unless it has already finished there with the same inputs."""
    folder = job.run_dir
    folders.require_usable(job)
    with locked(folder / folders.LOCK):
        folders.require_usable(job)
        earlier = folders.read_state(folder)
        stamps = Stamps(registry)
        stamp = stamps.of(job)
        state = {
            "experiment": job.config["experiment"],
            "hash": job.hash,
            "id": earlier.get("id") or uuid.uuid4().hex[:12],
            "group": group,
            **stamp,
        }
        job = _with_earlier_threads(job, earlier)
        with _logging_to(folder / folders.LOG):
            if not is_finished(job, stamp):
                _attempt(job, state, stamps)
            elif earlier["logger"] != job.config["logger"]:
                with _tracking(job, state) as tracking:
                    tracking.replay()
                folders.write_state(folder, earlier | {"logger": job.config["logger"]})
        gate_failure = folders.read_state(folder).get("gate_failure", "")
        return Result(folder, read_json(folder / folders.METRICS) or {}, gate_failure)


def is_finished(job: Job, stamp: dict[str, Any]) -> bool:
    """Return whether the job finished with these inputs and versions, and its files are whole.

    Always false for a shard, whose work is in a cache that may have been emptied since.
    """
    folder = job.run_dir
    state = folders.read_state(folder)
    return (
        state.get("status") == "done"
        and all(state.get(key) == value for key, value in stamp.items())
        and not folders.damaged(folder)
        and not folders.has_lost_data(folder)
        and not any(name.startswith("failed_") for name in state["counts"])
    )


def build(job: Job, slot: str, context: Context | None, built: dict[str, Any]) -> Any:
    """Build the component of a slot, after those that it takes. Each slot is built once."""
    if slot not in job.slots:  # an optional one
        return None
    if slot not in built:
        component = job.slots[slot].load()
        schema = schema_of(component)
        built[slot] = component(
            **{
                name: setting.parse(job.config[slot][name])
                for name, setting in schema.settings.items()
            },
            **{name: build(job, name, context, built) for name in schema.slots},
            **{name: _build_list(job, slot, name, context, built) for name in schema.lists},
            **dict.fromkeys(schema.contexts, context),
        )
    return built[slot]


def forecast(job: Job) -> list[str]:
    """Return the lines of the study's and the logger's `forecast()`. Nothing is left on disk."""
    slots = [slot for slot in ("study", "logger") if hasattr(job.slots[slot].load(), "forecast")]
    if not slots:
        return []
    with tempfile.TemporaryDirectory() as name:
        cache = Cache(job.cache_dir if Cache.is_in(job.cache_dir) else Path(name))
        context = Context(job.config["seed"], job.threads, Path(name), cache, io.StringIO())
        context.registry = job.registry
        return [line for slot in slots for line in build(job, slot, context, {}).forecast()]


def _build_list(
    job: Job, owner: str, parameter: str, context: Context | None, built: dict[str, Any]
) -> dict[str, Any] | list[Any]:
    """Build the components of a list slot, by role if it is typed as a mapping."""
    roles = members(job.slots, owner, parameter)
    components = {role: build(job, role, context, built) for role in roles}
    is_mapping = schema_of(job.slots[owner].load()).lists[parameter].is_mapping
    return components if is_mapping else list(components.values())


def _with_earlier_threads(job: Job, earlier: dict[str, Any]) -> Job:
    """Give a job the threads of its shards or last try, as they key its trained models."""
    if job.config["threads"]:
        return job
    with closing(Cache(job.cache_dir)) as cache, cache.lock("threads", [job.hash]):
        threads = earlier.get("threads") or cache.get("threads", job.hash, int) or job.threads
        if job.config["shards"]:
            cache.put("threads", job.hash, threads)
    return replace(job, offered_threads=threads)


def _attempt(job: Job, state: dict[str, Any], stamps: Stamps) -> None:
    """Run the study, and leave in run.json how that went."""
    folder = job.run_dir
    start = time.monotonic()
    now = datetime.now(UTC).isoformat(timespec="seconds")
    state |= {"status": "running", "error": None, "started": now, "threads": job.threads}
    folders.write_state(folder, state)
    for name in folders.RESULTS:
        (folder / name).unlink(missing_ok=True)
    for leftover in folder.glob(".*.partial"):
        leftover.unlink()
    folders.write_config(job)
    _log.info("Starting %s in %s", state["experiment"], folder)
    try:
        if job.config["shards"]:
            _shard(job, state, stamps)
        else:
            with _tracking(job, state) as tracking:
                findings = _study(job, state, stamps, tracking.curve)
                write_json(folder / folders.METRICS, findings.metrics)
                report.write_run(folder / folders.REPORT, job.resolved, state, findings)
                tracking.results()
            state["sizes"] = folders.result_sizes(folder)
        state |= {"status": "done", "logger": job.config["logger"]}
    except BaseException as error:
        close_bars()
        state |= folders.failure(error)
        _log.error("%s", state["traceback"])
        raise
    finally:
        state["seconds"] = round(time.monotonic() - start, 2)
        _log.info("%s after %s s", state["status"].capitalize(), state["seconds"])
        folders.write_state(folder, state)


def _shard(job: Job, state: dict[str, Any], stamps: Stamps) -> None:
    """Run the study until the shard has done its part."""
    try:
        _study(job, state, stamps, lambda name, point: None)
    except ShardDone:
        return
    raise ConfigError(f"experiment={state['experiment']} has no work to split. Leave shards out.")


def _study(job: Job, state: dict[str, Any], stamps: Stamps, curve: Curve) -> Findings:
    """Build and run the study, write its records, and add what it found to `state`."""
    with (
        atomic_text(job.run_dir / folders.RECORDS) as records,
        closing(Cache(job.cache_dir)) as cache,
    ):
        cache.migrate()
        shard = job.config["shards"] and (job.config["shard"], job.config["shards"])
        context = Context(
            job.config["seed"], job.threads, job.run_dir, cache, records, curve, shard
        )
        context.registry = job.registry
        state |= {"usage": context.usage, "models": context.models}
        study = build(job, "study", context, {})
        findings = study if isinstance(study, Findings) else study.run()
        stamps.require_unchanged(job)
    counts = {name: count for name, count in sorted(context.counts.items()) if count}
    findings = replace(findings, warnings=[*findings.warnings, *context.warnings])
    metrics = _numbers(findings.metrics)
    headline = findings.headline or dict.fromkeys(point_names(metrics), "")
    state |= {
        "counts": counts,
        "warnings": list(findings.warnings),
        "answer": list(findings.answer),
        "headline": list(headline),
        "outcomes": list(findings.outcomes),
        "paired_by": findings.paired_by,
        "strata": findings.strata,
        "basis": findings.basis,
        "controls": findings.controls,
        "gate_failure": findings.gate_failure,
    }
    return replace(findings, metrics=metrics | counts, headline=headline)


def _numbers(metrics: Metrics) -> Metrics:
    """Convert metrics to Python's own numbers, with None for those that are undefined."""
    plain: Metrics = {}
    for name, value in metrics.items():
        if value is None or not math.isfinite(value):
            plain[name] = None
        else:
            plain[name] = int(value) if isinstance(value, numbers.Integral) else float(value)
    return plain


def _tracking(job: Job, state: dict[str, Any]) -> Tracking:
    return Tracking(
        build(job, "logger", None, {}), job.run_dir, job.resolved, state["id"], state["group"]
    )


class _LogFile(logging.FileHandler):
    """The run's log. On a full disk it loses lines, and leaves the complaint to other files."""

    def handleError(self, record: logging.LogRecord) -> None:
        if not isinstance(sys.exception(), OSError):
            super().handleError(record)

    def close(self) -> None:
        with suppress(OSError):
            super().close()


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    handler = _LogFile(path, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    level = _log.level
    propagate = _log.propagate
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)
    _log.propagate = False
    try:
        yield
    finally:
        _log.removeHandler(handler)
        _log.setLevel(level)
        _log.propagate = propagate
        handler.close()
