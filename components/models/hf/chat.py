"""What a model's chat template and end tokens say about it. Its name is never read."""

from typing import Any

from codelantern.components.models.backend import Weights
from codelantern.errors import ConfigError

_ANSWER = "\ue000answer"
#: Gemma 1's chat models do not list this as an end token, and no base model has a template with it.
_TUNED_ONLY = "<end_of_turn>"


def render_chat(tokenizer: Any, turns: list[dict[str, str]], **options: Any) -> str:
    """Return the text of a chat. A system turn that the template refuses joins the next turn."""
    try:
        return str(tokenizer.apply_chat_template(turns, tokenize=False, **options))
    except Exception as error:  # a template is a program, and may raise anything
        if turns[0]["role"] == "system" and turns[1:]:
            joined = turns[1] | {"content": f"{turns[0]['content']}\n\n{turns[1]['content']}"}
            return render_chat(tokenizer, [joined, *turns[2:]], **options)
        raise ConfigError(
            f"The chat template of model.name={tokenizer.name_or_path} fails: {error}. Choose "
            "another model, or ask it without one: study.style=base, or in an audit "
            "study.prompt=left_to_right."
        ) from error


def is_chat_model(tokenizer: Any, weights: Weights) -> bool:
    """Return whether a model was tuned to chat.

    Some base models, such as Qwen's, ship their family's chat template. They are known by not
    stopping at the token with which that template closes an answer.
    """
    from codelantern.components.models.hf.loading import read_settings  # it imports torch

    if not tokenizer.chat_template:
        return False
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": _ANSWER}]
    try:
        closing = render_chat(tokenizer, turns).partition(_ANSWER)[2]
    except ConfigError:
        return True  # so the first chat says what is wrong, and other work can go on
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
