"""The Python interface, which the command line also goes through."""

from collections.abc import Collection, Sequence

from codelantern.checking import check
from codelantern.job import Job
from codelantern.overrides import Override
from codelantern.presets import Presets
from codelantern.registry import built_in
from codelantern.run_folder import Result, require_usable
from codelantern.runner import execute


def run(experiment: str, overrides: Sequence[str] = (), *, allow: Collection[str] = ()) -> Result:
    """Run an experiment, with overrides as on the command line. Raises ConfigError on bad ones."""
    return execute(plan([f"experiment={experiment}", *overrides], allow), built_in())


def plan(arguments: Sequence[str], allow: Collection[str] = ()) -> Job:
    presets = Presets()
    overrides = [Override.parse(argument) for argument in arguments]
    config = presets.compose([item for item in overrides if presets.selects(item)])
    job = check(
        config, [item for item in overrides if not presets.selects(item)], built_in(), allow
    )
    require_usable(job)
    return job
