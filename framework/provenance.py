"""What a result depends on besides its config: the inputs' contents and the software's versions."""

import platform
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from codelantern.files import digest, digest_file, digest_path
from codelantern.job import Job
from codelantern.marks import Input
from codelantern.registry import Registry


def input_hashes(job: Job) -> dict[str, str]:
    hashes = {}
    for key, value, mark in job.marked(Input):
        if mark.digest:
            hashes[key] = mark.digest(job.config[key.partition(".")[0]])
        elif value is not None and Path(value).is_absolute():  # and not a name, which is pinned
            hashes[key] = digest_path(Path(value))
    return hashes


def versions(registry: Registry) -> dict[str, str]:
    """Python, Codelantern and what it depends on, and a digest that changes with any edit."""
    code = {module: digest_file(file) for module, file in registry.sources.items()}
    found = {
        "python": platform.python_version(),
        "codelantern": metadata.version("codelantern"),
        "source": digest(code)[:12],
    }
    for requirement in metadata.requires("codelantern") or ():
        if not re.search(r"extra == .dev.", requirement):
            name = re.split(r"[^\w.-]", requirement)[0]
            with suppress(metadata.PackageNotFoundError):
                found[name] = metadata.version(name)
    return found
