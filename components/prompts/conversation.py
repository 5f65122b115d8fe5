"""One conversation with an assistant. It calls no model: it yields what to ask, and is answered.

So one caller can hold thousands of them, and ask for all in a batch.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from codelantern.components.models.templates import render
from codelantern.components.prompts.graph import BACK, END, Choice, Graph, Step
from codelantern.components.prompts.tools import Reversible, Tool

#: What the user types to take back their last input.
GO_BACK = "/back"
WENT_BACK = "Went back."
NO_WAY_BACK = "There is nothing to go back to."


@dataclass(frozen=True)
class Ask:
    """A step's question to the model."""

    prompt: str
    step: Step


@dataclass(frozen=True, slots=True)
class Answer:
    """The model's answer to one `Ask`."""

    step: Step
    #: Without the model's reasoning.
    text: str
    #: None for a prompt step, and for an answer that names no choice.
    choice: Choice | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    #: It reached the token limit.
    cut_off: bool = False
    #: It was cut off while the model was still reasoning.
    used_up: bool = False
    #: All that the model wrote, for the records.
    written: str = ""


@dataclass(frozen=True, slots=True)
class Reply:
    """What the assistant did between one input and the next."""

    #: All that the user sees.
    text: str
    answers: tuple[Answer, ...] = ()

    @property
    def decision(self) -> Answer | None:
        """The placeholder's answer if it is a choice step, or else that of the last choice step."""
        made = [answer for answer in self.answers if answer.step.choices]
        return next(
            (answer for answer in made if answer.step.placeholder), made[-1] if made else None
        )


class ToolFailed(Exception):
    """A tool raised an exception."""


class NoAnswer(Exception):
    """Thrown into a conversation whose model call failed."""


class Turn(NamedTuple):
    """One message of the history that templates see."""

    role: str
    text: str


@dataclass(frozen=True)
class _State:
    """A conversation as it was when an input step waited, and what that step asked."""

    at: str
    question: str | None
    values: dict[str, str]
    history: tuple[Turn, ...]
    uses: int


_Result = TypeVar("_Result")
Asks = Generator[Ask, Answer, _Result]


class Conversation:
    """The state of one conversation. Its methods are generators that yield each `Ask`."""

    def __init__(self, graph: Graph, make_tool: Callable[[str], Tool]) -> None:
        self._graph = graph
        self._make_tool = make_tool
        self._tools: dict[str, Tool] = {}
        self._uses: list[tuple[str, str]] = []
        self._earlier: list[_State] = []
        self._at = graph.start
        self._values = {"input": ""}
        self._question: str | None = None
        self._history: tuple[Turn, ...] = ()

    def open(self) -> Asks[Reply]:
        """Run up to an input step, at the start or after an end. Otherwise do nothing."""
        return Reply("") if self._question is not None else (yield from self._run())

    def hear(self, text: str) -> Asks[Reply]:
        """Take the user's input, and run up to the next input step or the end."""
        if text.strip().lower() == GO_BACK:
            return Reply(self._back())
        yield from self.open()
        self._earlier.append(
            _State(self._at, self._question, dict(self._values), self._history, len(self._uses))
        )
        self._values |= {"input": text, self._at: text}
        self._at = self._graph.steps[self._at].next
        self._question = None
        turns = len(self._earlier)
        try:
            return (yield from self._run(Turn("user", text)))
        except Exception:
            if len(self._earlier) == turns:  # a turn that cannot be finished never happened
                self._restore(self._earlier.pop())
            raise

    def _run(self, *heard: Turn) -> Asks[Reply]:
        """Run steps until one waits. `heard` joins the history only then, so templates lack it."""
        said: list[str] = []
        answers: list[Answer] = []
        while self._at not in (END, BACK) and self._question is None:
            step = self._graph.steps[self._at]
            text = self._filled(step)
            if step.kind == "input":
                said.append(text)
                self._question = text
            elif step.kind == "output":
                said.append(text)
                self._values[step.name] = text
                self._at = step.next
            else:
                answers.append(answer := (yield Ask(text, step)))
                chosen = answer.choice
                self._at = chosen.step if chosen else step.next
                self._values[step.name] = chosen.name if chosen else answer.text
        if self._at == BACK:
            self._restore(self._earlier.pop())  # the turn that asked to go back
            return Reply("\n".join(filter(None, [*said, self._back()])), tuple(answers))
        shown = "\n".join(filter(None, said))
        self._history += (*heard, Turn("assistant", shown)) if shown else heard
        self._at = self._graph.start if self._at == END else self._at
        return Reply(shown, tuple(answers))

    def _filled(self, step: Step) -> str:
        """Call a step's tools, and return its rendered template."""
        key = f"The template of the step '{step.name}'"
        values: dict[str, Any] = {**self._values, "history": self._history}
        if step.choices:
            shown = next((choice for choice in step.choices if choice.example), step.choices[0])
            text = shown.example or f"I have a request about this: {shown.name}"
            values["choices"] = [{"id": choice.id, "name": choice.name} for choice in step.choices]
            values["example"] = {"id": shown.id, "name": shown.name, "text": text}
        for name, template in step.tools.items():
            text = render(f"The input of {name} in the step '{step.name}'", template, **values)
            if name not in self._tools:
                self._tools[name] = self._make_tool(name)
            try:
                values[name] = str(self._tools[name].use(text))
            except Exception as error:  # a user's tool can raise anything
                raise ToolFailed(f"The tool '{name}' failed: {error!r}") from error
            self._uses.append((name, text))
        return render(key, step.template, **values)

    def _back(self) -> str:
        if not self._earlier:
            return NO_WAY_BACK
        kept = self._restore(self._earlier.pop())
        notes = [f"What {name} did cannot be undone." for name in kept]
        return "\n".join(filter(None, [WENT_BACK, *notes, self._question]))

    def _restore(self, state: _State) -> list[str]:
        """Go back to a state, and return the tools used since then that cannot be undone."""
        kept = set[str]()
        while len(self._uses) > state.uses:
            name, text = self._uses.pop()
            if not isinstance(tool := self._tools[name], Reversible):
                kept.add(name)
                continue
            try:
                tool.undo(text)
            except Exception as error:
                raise ToolFailed(f"The tool '{name}' failed to undo: {error!r}") from error
        self._at = state.at
        self._question = state.question
        self._values = dict(state.values)
        self._history = state.history
        return sorted(kept)
