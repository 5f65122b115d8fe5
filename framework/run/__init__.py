"""Running one job, from Python or from the command line.

The attribute `codelantern.run` is the function below, so reach this package's modules with
`from codelantern.run import runner`. Importing the package loads hardly any of them.
"""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from codelantern.errors import ConfigError
from codelantern.run.garbage import rare_collections

if TYPE_CHECKING:
    from codelantern.config.catalog import Paths
    from codelantern.store.run_folder import Result


@rare_collections()
def run(
    experiment: str,
    overrides: Sequence[str] = (),
    *,
    config_dirs: "Paths" = (),
    plugins: "Paths" = (),
    allow: Collection[str] = (),
) -> "Result":
    """Run one experiment in this process, with overrides and options as on the command line.

    Raises ConfigError for a bad config or input. A failed gate is in the result's `gate_failure`.
    """
    from codelantern.config.catalog import Catalog
    from codelantern.config.overrides import Override
    from codelantern.config.planning import Planner
    from codelantern.launch.launch import Launch
    from codelantern.run.runner import execute

    for value in (overrides, config_dirs, plugins, allow):
        if isinstance(value, str):
            raise ConfigError(f"Give a list, as in [{value!r}], and not a string.")
    planner = Planner(Catalog(config_dirs, plugins), allow)
    words = [f"experiment={experiment}", *overrides]
    launch = Launch(planner, [Override.parse(word) for word in words], multirun=False)
    if not launch.is_plain:
        raise ConfigError("run() runs one job. Launch sweeps and shards from the command line.")
    return execute(launch.jobs[0], planner.catalog.registry)
