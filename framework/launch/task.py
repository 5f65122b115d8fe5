"""A job as a launcher sees it: one to run in this process, or to hand to a worker."""

import json
import os
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from codelantern.config.catalog import Catalog
from codelantern.config.job import Job
from codelantern.report.console import say
from codelantern.run.garbage import rare_collections
from codelantern.run.runner import execute
from codelantern.store.run_folder import read_state, record_failure

_SECONDS_TO_STOP = 20


@dataclass(frozen=True)
class Task:
    """A job, with what a launcher needs to run it."""

    job: Job
    catalog: Catalog
    #: The name of its sweep, for the logger.
    group: str | None
    label: str

    def run_here(self, threads: int | None = None) -> None:
        """Run the job in this process. A failure is left in its folder, and is not raised."""
        before = read_state(self.job.run_dir)
        try:
            job = replace(self.job, offered_threads=threads)
            with rare_collections():
                execute(job, self.catalog.registry, self.group)
        except (Exception, SystemExit) as error:
            state = read_state(self.job.run_dir)
            if state == before or state.get("status") != "failed":
                record_failure(self.job, error)
        self.announce()

    def message(self, threads: int | None) -> str:
        """Return all that a worker needs, as one line of JSON."""
        return json.dumps(
            {
                "config": self.job.config,
                "slots": {slot: [entry.kind, entry.name] for slot, entry in self.job.slots.items()},
                "plugins": [str(file) for file in self.catalog.plugins],
                "group": self.group,
                "label": self.label,
                "threads": threads,
            }
        )

    def announce(self) -> None:
        """Print the job's status."""
        status = read_state(self.job.run_dir).get("status", "pending")
        say(f"{status}: {self.label}", "" if status == "done" else "red", error=True)


def start_worker(message: str, threads: int | None) -> "subprocess.Popen[str]":
    """Start a process that runs the task in `message`."""
    limits = {f"{name}_NUM_THREADS": str(threads) for name in ("OMP", "MKL", "OPENBLAS") if threads}
    worker = subprocess.Popen(
        # -P, so that no file in the working directory can stand in for a library.
        [sys.executable, "-P", "-m", "codelantern.launch.worker"],
        stdin=subprocess.PIPE,
        text=True,
        env=os.environ | limits | {"TTY_COMPATIBLE": "0"},  # bars of parallel jobs would collide
        # Ctrl-C reaches it through its parent, and so never while it is still importing.
        process_group=0,
    )
    print(message, file=worker.stdin, flush=True)
    return worker


def stop_workers(workers: Collection["subprocess.Popen[str]"]) -> None:
    """Ask the workers to stop, and kill any that does not."""
    for worker in workers:
        with suppress(OSError):
            if worker.stdin:
                worker.stdin.close()
    for worker in workers:
        try:
            worker.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            worker.kill()
