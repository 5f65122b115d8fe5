"""What a run could not have detected, so that no evidence is not read as evidence of none."""

from collections.abc import Iterator

from codelantern.components.contamination.profile import Profile
from codelantern.findings import plural


def paragraphs(profile: Profile) -> Iterator[str]:
    """Yield the limits of this run, and then those of the method."""
    if not profile.has_verdict:
        yield "Any leak: without fair controls, the evidence above cannot be told from chance."
    else:
        yield from _of_its_size(profile)
    for role, need in profile.lacking.items():
        yield f"What only the signal {role} would show. It needs {need}."
    if unsolved := sum(not task.problem.solution for task in profile.benchmark):
        yield f"A leak of the solutions of {plural(unsolved, 'task')} with no reference solution."
    yield (
        "A leak that left little trace. A task that was seen once or twice in pretraining is much "
        "harder to find than one in fine-tuning, and so is one that was translated, or solved anew."
    )
    yield "A leak that took in the controls too. Nothing tests that they are unseen."


def _of_its_size(profile: Profile) -> Iterator[str]:
    tasks = len(profile.benchmark)
    controls = len(profile.controls)
    if (share := profile.inference.detectable_share) is not None:
        yield (
            f"A leak of less than about {share:.0%} of the tasks, if each had left a fairly "
            f"clear trace (an AUC of 0.9): there are "
            f"{plural(tasks, 'task')} and {plural(controls, 'control')}."
        )
    else:
        yield "Any but a glaring leak: the controls are too few, or too unlike the benchmark."
    if (fewest := profile.inference.fewest_flags or 0) > 1:
        yield (
            f"Which tasks were seen, if fewer than about {fewest:,} were: with this many controls, "
            f"no fewer can be flagged at a false discovery rate of {profile.fdr:.0%}."
        )
