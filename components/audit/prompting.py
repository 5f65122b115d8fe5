"""How a gap is put to a model, and how its reply is read."""

import re
from dataclasses import dataclass, replace

from codelantern.components.audit.masking import Gap
from codelantern.components.code.elements import NAME_KINDS
from codelantern.components.models.backend import Completion, Request, Style
from codelantern.components.models.replies.reasoning import without_reasoning

_CLOZE = (
    "In the code below, {mark} stands for {what}. Reply with exactly the text that it stands for, "
    "and nothing else.\n\n{code}"
)
_LONGEST_CLOSER = 16
_WHAT = {
    "arguments": "the arguments of a call",
    "string": "the contents of a string",
    "comment": "the text of a comment",
    "docstring": "the text of a documentation comment",
}


@dataclass(frozen=True)
class GapPrompt:
    """A way to ask for a gap: by infilling, by continuing its prefix, or as a cloze question."""

    style: Style
    max_tokens: int
    #: End an infilled answer where the element would end. The other styles always do.
    stop: bool = True
    heal: bool = True

    def request(self, gap: Gap) -> Request:
        """Return the request that asks for a gap."""
        target = gap.element.text
        if self.style == "cloze":
            question = (("user", _question(gap)),)
            return Request(messages=question, max_tokens=self.max_tokens, draft=target)
        infills = self.style == "infill"
        return Request(
            prompt=gap.prefix if infills else gap.prefix or "\n",  # servers refuse an empty one
            suffix=gap.suffix if infills else None,
            max_tokens=self.max_tokens,
            until=_stop_pattern(gap) if self.stop or not infills else None,
            heal=self.heal,
            draft=target,
        )

    def answer(self, gap: Gap, reply: Completion) -> Completion:
        """Return the part of a reply that is the answer for the gap."""
        if self.style != "cloze" or (text := _unwrapped(gap, reply.text)) == reply.text.strip():
            return reply
        # The tokens went on the wrapping, so a scrap must not pass for the element's beginning.
        return replace(reply, text=text, finish_reason="stop")


def _stop_pattern(gap: Gap) -> str:
    """Return a pattern that matches an answer up to the element's end.

    Where the usual rules would cut the true element short or overrun it, as in a raw string, the
    answer ends at the first few characters that follow the element.
    """
    usual = _usual_end(gap)
    truth = gap.element.text + gap.suffix
    match = re.search(usual, truth)
    stop = match.end() if match else len(truth)
    if truth[:stop].strip() == gap.element.text.strip():
        return usual
    for length in range(1, min(_LONGEST_CLOSER, len(gap.suffix)) + 1):
        if truth.index(closer := gap.suffix[:length]) == len(gap.element.text):
            return f"(?={re.escape(closer)})"
    return usual


def _usual_end(gap: Gap) -> str:
    """Return the pattern for a word, a quoted string, a block comment or the rest of a line."""
    if gap.element.kind in NAME_KINDS:
        return r"(?s)\A\s*+#?+[\w$]*+(?=.)"
    if gap.element.kind != "string" and re.match(r"[\s*]*\*/", gap.suffix):
        return r"(?=\*++/)"
    blanks = "" if gap.element.kind == "comment" else r"\s*"
    if quote := re.match(blanks + r"""("{3}|'{3}|["'`])""", gap.suffix):
        line_end = r"|\n" if quote[1] in "\"'" else ""
        inside = r"\\.|[^\\]"
        # An expression in the string may have quotes of its own.
        if quote[1] == "`":
            inside = r"\\.|\$\{[^}]*+\}|(?!\$\{)[^\\]"
        elif re.search(r"""(?i)\b(r?f|fr)["']+\Z""", gap.prefix[-8:]):
            inside = r"\\.|\{\{|\{(?!\{)[^}]*+\}|[^\\{]"
        return rf"(?s)\A(?:{inside})*?(?={quote[1]}{line_end})"
    return r"(?=\n)"


def _question(gap: Gap) -> str:
    mark = "<GAP>"
    kind = gap.element.kind
    while mark in gap.prefix + gap.suffix:
        mark = mark.replace(">", "_>")
    what = _WHAT.get(kind, f"the name of a {kind}")
    return _CLOZE.format(mark=mark, what=what, code=gap.prefix + mark + gap.suffix)


def _unwrapped(gap: Gap, reply: str) -> str:
    """Strip the reasoning, fence, quotes or comment sign that chat models put around an answer."""
    text = without_reasoning(reply).strip()
    if fenced := re.search(r"(?s)```[^\n`]*\n(.*?)(?:```|\Z)", text):
        text = fenced[1].strip()
    if gap.element.kind in NAME_KINDS:
        marked = re.fullmatch(r"[^`]*`([\w$]+)`[^`]*", text)
        return marked[1] if marked else text.strip("`'\"*. ")
    target = gap.element.text.strip()
    wrapped = re.fullmatch(r"""(?s)("{3}|'{3}|["'`])(.*)\1""", text)
    if wrapped and not target.startswith(wrapped[1]):
        text = wrapped[2]
    return re.sub(r"\A(#+|//+) ?", "", text) if gap.element.kind == "comment" else text
