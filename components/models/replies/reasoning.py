"""Strip a model's reasoning from its reply. Every reader of replies starts here.

Reasoning stands between tags such as `<think>` and `</think>`. The closing tag is missing when the
reply was cut off, and the opening tag when the chat template wrote it. A tag in a string, a comment
or an indented line belongs to a program, and a tag inside a sentence is only mentioned. Both stay.
"""

import re

_NAMES = "think|thinking|thought|reasoning|seed:think"
# The last two of each are the channels of gpt-oss and of Gemma 4.
_OPENING = rf"(?:<(?:{_NAMES})>|\[THINK\]|<\|channel\|>analysis<\|message\|>|<\|channel>thought)"
_CLOSING = rf"(?:</(?:{_NAMES})>|\[/THINK\]|<\|channel\|>final<\|message\|>|<channel\|>)"
OPENING_TAG = re.compile(_OPENING, re.IGNORECASE)
CLOSING_TAG = re.compile(_CLOSING, re.IGNORECASE)
_TOKEN = re.compile(
    rf"""
      (?P<line>\n)
    | (?P<fence>`{{3,}}+)
    | (?P<string>
        (?P<triple>"{{3}}|'{{3}})(?s:(?!```).)*?(?P=triple)
        | (?<!\\)"(?:[^"\\\n]|\\.)*+"
        | (?<![\w\\])[bfru]{{0,2}}'(?:[^'\\\n]|\\.)*+'
        | `[^`\n]++`(?!`)
      )
    | (?P<opening>^{_OPENING}|(?<=[\s.]){_OPENING}(?=[\w\n]))
    | (?P<mention>(?<=\w\ ){_CLOSING}(?=[.,]|\ (?-i:[a-z]++\b[ .,])))
    | (?P<closing>{_CLOSING})
    | (?P<comment>(?<!\S)(?:\#(?!\#)|//|/\*))
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def without_reasoning(reply: str) -> str:
    """Return the answer alone. It is empty if the reply ends while the model is still reasoning."""
    if not (OPENING_TAG.search(reply) or CLOSING_TAG.search(reply)):
        return reply
    kept: list[str] = []
    start = _end_of_reasoning(reply, 0) if opens_with_reasoning(reply) else 0
    position = start
    in_fence = False
    is_indented = start == 0 and reply.startswith(("  ", "\t"))
    in_comment = False
    while token := _TOKEN.search(reply, position):
        position = token.end()
        in_code = is_indented or (in_comment and (in_fence or not _ends_prose(reply, token)))
        if token.lastgroup == "line":
            is_indented = reply.startswith(("  ", "\t"), position)
            in_comment = False
        elif token.lastgroup == "fence":
            in_fence = not in_fence
        elif token.lastgroup == "comment":
            in_comment = True
        elif token.lastgroup == "opening" and not in_code:
            kept.append(reply[start : token.start()])
            start = position = _end_of_reasoning(reply, position)
        elif token.lastgroup == "closing" and not in_code:
            kept.clear()
            start = position
            in_fence = False
    if start == 0:
        return reply
    return "".join([*kept, reply[start:]]).lstrip("\r\n")


def split_reply(reply: str, opened: bool = False) -> tuple[str, bool]:
    """Return the answer, and whether the reply has reasoning.

    With `opened`, the chat template wrote the opening tag, so all is reasoning up to a closing one.
    """
    if opened and not opens_with_reasoning(reply):
        reply = f"<think>{reply}"
    answer = without_reasoning(reply)
    return answer, answer != reply


def opens_with_reasoning(reply: str) -> bool:
    """Return whether the reply starts with an opening tag."""
    return bool(OPENING_TAG.match(reply.lstrip()))


def _end_of_reasoning(reply: str, start: int) -> int:
    """Return the offset after the next closing tag, or the reply's length if there is none."""
    closing = CLOSING_TAG.search(reply, start)
    return closing.end() if closing else len(reply)


def _ends_prose(reply: str, tag: re.Match[str]) -> bool:
    """Return whether a tag directly follows a sentence, as in "so it is #2.</think>"."""
    return reply.endswith((".", "!", "?"), 0, tag.start())
