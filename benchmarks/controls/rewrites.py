"""To how many of a benchmark's tasks, and of its shipped controls, each variant applies.

    python benchmarks/controls/rewrites.py DATA

DATA has the published files under the paths below. No model is used.
"""

import argparse
import io
import tempfile
from collections import Counter
from pathlib import Path

from codelantern.components.contamination.control_tasks import shipped_controls
from codelantern.components.contamination.variants import make_variants
from codelantern.components.sandbox.local import Local
from codelantern.context import Context
from codelantern.registry import active
from codelantern.store.cache import Cache

BENCHMARKS = {
    "humaneval": "humaneval/HumanEval.jsonl.gz",
    "mbpp": "mbpp/mbpp.jsonl",
    "cruxeval_output": "cruxeval/cruxeval.jsonl",
}
VARIANTS = ("names", "examples", "statement", "input")


def describe(problems, context):
    """Return each variant's count, with that of the rewrites that the reference failed."""
    context.counts.clear()
    variants = {name: active().find("variant", name).load()(context) for name in VARIANTS}
    tasks = make_variants(problems, variants, Local(context), context)
    applied = Counter(role for task in tasks.values() for role in task.applied)
    cells = (
        f"{name} {applied[name]} ({context.counts[f'skipped_variant_{name}_failing_reference']})"
        for name in VARIANTS
    )
    return f"{len(tasks)} of {len(problems)}: {', '.join(cells)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        context = Context(0, 1, Path(folder), Cache(Path(folder) / "cache"), io.StringIO())
        for name, file in BENCHMARKS.items():
            problems = active().find("data", name).load()(context, data / file).problems()
            print(name, describe(problems, context), flush=True)
            if controls := shipped_controls(problems, context):
                print("  its controls", describe(controls, context), flush=True)


if __name__ == "__main__":
    main()
