"""Generation against Transformers' batched `generate`, in float32. Run it alone.

    python benchmarks/models/generation_speed.py HumanEval.jsonl.gz greedy
    python benchmarks/models/generation_speed.py HumanEval.jsonl.gz sampled

`greedy` answers the first 32 problems. `sampled` draws ten samples for each of the first four, at
temperature 0.8 and top_p 0.95, as for pass@10. Both sides get the same weights and token ids, and
neither has a cache of answers. `generate` takes all the rows in one batch, padded on the left. For
sampling it gets each row's own seed, through `torch.multinomial`, so that replies can be compared.
Loading the model is not timed.
"""

import argparse
import gzip
import io
import json
import tempfile
import time
from pathlib import Path

import torch
import transformers

from codelantern import Context
from codelantern.components.models.backend import Request
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.components.models.hf.decoding import end_tokens, seeded
from codelantern.components.models.hf.infilling import decode
from codelantern.components.models.hf.loading import load
from codelantern.components.models.sampling import Sampling
from codelantern.config.job import available_cores
from codelantern.store.cache import Cache

ASK = "Complete this Python function.\n\n```python\n{}```"


def batched_generate(model, prompter, requests):
    prompts = [prompter.prompt(request).ids for request in requests]
    ends = end_tokens(model, prompter) - {None}
    width = max(map(len, prompts))
    pad = prompter.tokenizer.eos_token_id
    first = requests[0]
    generators = [seeded(request) for request in requests]

    def draw(ids, logits):
        chances = transformers.TopPLogitsWarper(first.top_p)(ids, logits / first.temperature)
        drawn = [
            torch.multinomial(row, 1, generator=generator)
            for row, generator in zip(chances.softmax(1), generators, strict=True)
        ]
        return torch.full_like(logits, -torch.inf).scatter(1, torch.stack(drawn), 0)

    output = model.generate(
        torch.tensor([[pad] * (width - len(ids)) + ids for ids in prompts]),
        attention_mask=torch.tensor([[0] * (width - len(ids)) + [1] * len(ids) for ids in prompts]),
        max_new_tokens=first.max_tokens,
        do_sample=False,
        eos_token_id=sorted(ends),
        pad_token_id=pad,
        logits_processor=[draw] if first.temperature else [],
    )
    return [
        decode(prompter.tokenizer, [token for token in row if token not in ends])
        for row in output[:, width:].tolist()
    ]


def requests_for(options):
    with gzip.open(options.humaneval) as lines:
        prompts = [json.loads(line)["prompt"] for line in lines]
    if options.decoding == "greedy":
        sampling = Sampling()
        prompts = prompts[: options.problems or 32]
    else:
        sampling = Sampling(n=10, temperature=0.8, top_p=0.95)
        prompts = prompts[: options.problems or 4]
    asked = [
        Request(messages=(("user", ASK.format(prompt)),), max_tokens=options.max_tokens)
        if options.style == "chat"
        else Request(prompt=prompt, max_tokens=options.max_tokens)
        for prompt in prompts
    ]
    return [sample for request in asked for sample in sampling.requests(request)]


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def main(options, context):
    requests = requests_for(options)
    warm_up = [Request(prompt="def", max_tokens=2)]
    backend = HuggingFace(context, options.model, device="cpu")
    backend.generate(warm_up)
    answers, ours = timed(backend.generate, requests)
    read = sum(answer.prompt_tokens for answer in answers)
    written = sum(answer.completion_tokens for answer in answers)
    print(f"{len(requests)} replies, {read} tokens read and {written} written")
    print(f"ours: {ours:.1f} s", flush=True)

    prompter, _ = backend._ready()
    stock = load(backend.weights())[0].eval()
    batched_generate(stock, prompter, warm_up)
    texts, theirs = timed(batched_generate, stock, prompter, requests)
    same = sum(answer.text == text for answer, text in zip(answers, texts, strict=True))
    print(f"generate: {theirs:.1f} s")
    print(f"{theirs / ours:.1f} times as fast; {same} of {len(requests)} replies are identical")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("humaneval", type=Path)
    parser.add_argument("decoding", choices=["greedy", "sampled"])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--style", choices=["chat", "base"], default="chat")
    parser.add_argument("--problems", type=int)
    parser.add_argument("--max-tokens", type=int, default=96)
    parser.add_argument("--threads", type=int, default=available_cores())
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(given, Context(0, given.threads, Path(folder), Cache(Path(folder)), io.StringIO()))
