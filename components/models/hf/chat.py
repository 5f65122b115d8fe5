"""What a model's chat template and end tokens say about it. Its name is never read."""

from typing import Any

from codelantern.components.models.backend import Weights
from codelantern.components.models.hf.loading import read_settings

_ANSWER = "\ue000answer"
#: Gemma 1's chat models do not list this as an end token, and no base model has a template with it.
_TUNED_ONLY = "<end_of_turn>"


def is_chat_model(tokenizer: Any, weights: Weights) -> bool:
    """Return whether a model was tuned to chat.

    Some base models, such as Qwen's, ship their family's chat template. They are known by not
    stopping at the token with which that template closes an answer.
    """
    if not tokenizer.chat_template:
        return False
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": _ANSWER}]
    closing = tokenizer.apply_chat_template(turns, tokenize=False).partition(_ANSWER)[2]
    controls = {
        number
        for token, number in tokenizer.get_added_vocab().items()
        if token.strip() and token in closing
    }
    if not controls or _TUNED_ONLY in closing:
        return True
    ends = {tokenizer.eos_token_id}
    for file in ("generation_config.json", "config.json"):
        listed = (read_settings(weights, file) or {}).get("eos_token_id")
        ends.update(listed if isinstance(listed, list) else [listed])
        if listed is not None:
            break
    return not controls.isdisjoint(ends)
