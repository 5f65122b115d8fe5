"""The audit's decoding against one `generate` call for each element. Run it alone.

    python benchmarks/audit/decoding_speed.py HuggingFaceTB/SmolLM2-135M left_to_right FOLDER
    python benchmarks/audit/decoding_speed.py outputs/audit-…/model infill FOLDER

The gaps are those that `audit_repo` would ask about by default, in files drawn from FOLDER. Both
sides get the same weights, precision, prompts, token healing and stop rules, and neither has a
cache of answers. Loading the model is not timed. `generate` runs on the model as Transformers
loads it, or with --same-kernels on ours, which may have faster ones.
"""

import argparse
import io
import tempfile
import time
from pathlib import Path

import torch

from codelantern import Context
from codelantern.components.audit.masking import AllOccurrences, OneOccurrence
from codelantern.components.audit.matchers import EditMatcher
from codelantern.components.audit.prompting import GapPrompt
from codelantern.components.audit.sampling import excerpts
from codelantern.components.code.elements import NAME_KINDS
from codelantern.components.data.corpus import SourceCorpus
from codelantern.components.models.backend import Completion
from codelantern.components.models.hf.backend import HuggingFace
from codelantern.components.models.hf.decoding import end_tokens
from codelantern.components.models.hf.infilling import decode
from codelantern.components.models.hf.loading import load
from codelantern.config.job import available_cores
from codelantern.store.cache import Cache


def generate_one(model, prompter, request):
    prompt = prompter.prompt(request)
    tokenizer = prompter.tokenizer
    ends = end_tokens(model, prompter)
    start = len(prompt.ids)

    def text(ids):
        written = [token for token in ids[0, start:].tolist() if token not in ends]
        return decode(tokenizer, written)[len(prompt.repeated) :]

    def heal(ids, logits):
        written = sum(len(prompter.healer.piece(token)) for token in ids[0, start:].tolist())
        if not (owed := prompt.owed[written:]):
            logits[:, list(prompt.banned)] = -torch.inf
            return logits
        allowed = prompter.healer.allowed(owed)
        kept = torch.full_like(logits, -torch.inf)
        kept[:, allowed] = logits[:, allowed]
        return kept

    def stops(ids, logits):
        return torch.tensor(
            [request.end(text(ids).rstrip("\ufffd")) is not None], device=ids.device
        )

    ids = torch.tensor([prompt.ids], device=model.device)
    ids = model.generate(
        ids,
        attention_mask=torch.ones_like(ids),
        max_new_tokens=prompt.limit,
        do_sample=False,
        eos_token_id=sorted(ends - {None}),
        pad_token_id=tokenizer.eos_token_id,
        logits_processor=[heal],
        stopping_criteria=[stops],
    )
    end = request.end(text(ids))
    reason = "stop" if end is not None or int(ids[0, -1]) in ends else "length"
    return Completion(text(ids)[:end], reason, start, ids.shape[1] - start)


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def main(options, context):
    masking = {"all": AllOccurrences, "one": OneOccurrence}[options.masking]
    masking = masking(context, cap=32, step=1000)
    files = list(SourceCorpus(context, options.folder).files())
    context.random("files").shuffle(files)
    samples = []
    while len(samples) < options.files:
        file = files.pop()
        samples += excerpts(file, 2000, context.random(file.id), context)[:1]
    gaps = [
        masking.gap(sample.text, element)
        for sample in samples
        for element in masking.select(sample.id, sample.elements)
    ]
    requests = [GapPrompt(options.style, 48).request(gap) for gap in gaps]

    name = str(Path(options.model).absolute()) if Path(options.model).exists() else options.model
    backend = HuggingFace(context, name, dtype=options.dtype)
    backend.generate(requests[:2])  # loads the model, and warms it up
    prompter, batcher = backend._ready()
    model = batcher.model
    if not options.same_kernels:
        model = load(backend.weights(), options.dtype)[0].to(model.device).eval()
    generate_one(model, prompter, requests[0])
    plain = [timed(generate_one, model, prompter, request) for request in requests]

    print(f"{options.style}, {options.dtype}, {len(samples)} files, on {batcher.model.device}")
    print("elements  count  hits  other hit  other text  generate s  ours s  ratio")
    for label, names in (("all", (True, False)), ("names", (True,)), ("text", (False,))):
        chosen = [i for i, gap in enumerate(gaps) if (gap.element.kind in NAME_KINDS) in names]
        answers, seconds = timed(backend.generate, [requests[i] for i in chosen])
        hits = other_hit = other_text = 0
        for i, answer in zip(chosen, answers, strict=True):
            hit, theirs = (
                EditMatcher().match(gaps[i].element, reply).hit for reply in (answer, plain[i][0])
            )
            hits += hit
            other_hit += hit != theirs
            other_text += answer.text != plain[i][0].text
        slow = sum(plain[i][1] for i in chosen)
        print(
            f"{label:8} {len(chosen):6} {hits:5} {other_hit:10} {other_text:11} {slow:11.1f} "
            f"{seconds:7.1f} {slow / seconds:6.1f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("style", choices=["infill", "left_to_right"])
    parser.add_argument("folder", type=Path, nargs="?", help="by default, Python's library")
    parser.add_argument("--files", type=int, default=8)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--masking", choices=["all", "one"], default="all")
    parser.add_argument("--same-kernels", action="store_true")
    parser.add_argument("--threads", type=int, default=available_cores())
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(given, Context(0, given.threads, Path(folder), Cache(Path(folder)), io.StringIO()))
