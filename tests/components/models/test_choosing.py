"""The sampler against `torch.multinomial` on a sorted nucleus, which cached answers came from."""

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from codelantern.components.models.hf.choosing import greedy, sample, waiting_times

SEEDS = st.integers(0, 2**32)
TEMPERATURES = st.sampled_from([1e-9, 0.2, 0.8, 5])
TOP_PS = st.sampled_from([1e-6, 0.5, 0.95, 1])


def logits_and_times(seed, count):
    logits = np.random.default_rng(seed).normal(0, 2, count).astype(np.float32)
    return logits, waiting_times(count, torch.Generator().manual_seed(seed))


@given(SEEDS, TEMPERATURES, TOP_PS, st.integers(1, 3000))
def test_a_draw_is_multinomials_from_the_fewest_tokens_that_reach_top_p(
    seed, temperature, top_p, count
):
    logits, times = logits_and_times(seed, count)
    chances = (torch.from_numpy(logits) / temperature).softmax(0)
    ordered, order = chances.double().sort(descending=True)
    chances[order[ordered.cumsum(0) - ordered >= top_p]] = 0
    expected = torch.multinomial(chances, 1, generator=torch.Generator().manual_seed(seed))
    assert sample(logits, times, temperature, top_p, 0).position == int(expected)


def test_a_safe_choice_survives_any_change_within_the_margin():
    margin = 0.1
    turned = safe = 0
    for seed in range(600):
        logits, times = logits_and_times(seed, 12)
        settings = (times, [0.3, 1, 3][seed % 3], [0.6, 1][seed % 2])
        changes = np.random.default_rng(seed).integers(0, 2, (8, 12)).astype(np.float32) * margin
        for rule, arguments in ((greedy, ()), (sample, settings)):
            choice = rule(logits, *arguments, margin)
            others = {rule(logits + change, *arguments, 0).position for change in changes}
            assert others == {choice.position} or not choice.is_safe
            turned += others != {choice.position}
            safe += choice.is_safe
    assert turned > 30 and safe > 900
