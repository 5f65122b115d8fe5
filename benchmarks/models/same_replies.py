"""Whether 200 seeded requests get the same replies alone, together and in another order.

    python benchmarks/models/same_replies.py HumanEval.jsonl.gz

A third are greedy, and the rest sampled at two temperatures. The first 20 prompts' likelihoods are
compared too, to the last digit. No cache of answers is used. It exits with 1 on any difference.
"""

import argparse
import gzip
import io
import json
import random
import sys
import tempfile
from pathlib import Path

from codelantern import Context
from codelantern.components.models.backend import Passage, Request
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.config.job import available_cores
from codelantern.store.cache import Cache


def differences(ask, work, draw):
    """Print and return how many results differ from those that the work gets one at a time."""
    alone = {asked: ask([asked])[0] for asked in work}
    total = 0
    for label, order in (("together", work), ("shuffled", draw.sample(work, len(work)))):
        other = sum(result != alone[asked] for asked, result in zip(order, ask(order), strict=True))
        print(f"{ask.__name__}, {label}: {other} of {len(work)} differ", flush=True)
        total += other
    return total


def main(options, context):
    draw = random.Random(options.seed)
    with gzip.open(options.humaneval) as lines:
        prompts = [json.loads(line)["prompt"] for line in lines]
    requests = [
        Request(
            prompt=draw.choice(prompts)[: draw.randrange(20, 300)],
            max_tokens=draw.randint(1, options.max_tokens),
            temperature=(0, 0.2, 0.8)[number % 3],
            top_p=draw.choice([1, 0.95]),
            sample=number,
        )
        for number in range(200)
    ]
    passages = [Passage(text=request.prompt) for request in requests[:20]]
    backend = HuggingFace(context, options.model, dtype=options.dtype)
    return differences(backend.generate, requests, draw) + differences(
        backend.score, passages, draw
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("humaneval", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--max-tokens", type=int, default=24)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=available_cores())
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        context = Context(0, given.threads, Path(folder), Cache(Path(folder)), io.StringIO())
        sys.exit(bool(main(given, context)))
