"""New names for variables: the `names` slot, the word lists, and naming conventions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from random import Random
from typing import Protocol

from codelantern.components.code.transform.parts import can_transform, transformations
from codelantern.components.code.transform.source import Source, Variable
from codelantern.marks import kind
from codelantern.registry import register

_NOUNS = """
    amount anchor batch bound bucket cell chunk cursor datum detail element entry extent factor
    field figure fragment frame handle holder item label level link marker measure member node
    operand option outcome part payload piece pivot place point portion position quantity reading
    region sample section segment slot source span spot stage state step stretch subject target
    term thing token tracker unit value
"""
_QUALIFIERS = """
    active actual base chosen common current first found given held inner known last latest lead
    local main next other outer own pending plain primary prior raw recent running saved second
    shared side spare stored temp tracked used working
"""
_SHORT_NAMES = """
    a b c d e f g i j k m n p q r s t u v w x y z acc arg base buf cur data dest elem entry first
    flag found head info item items key kind last left limit line mode name node num obj other out
    part path pos prev res result right size source start state step stop target temp text tmp
    total val value values word
"""
_NOUN_LIST = _NOUNS.split()
_QUALIFIER_LIST = _QUALIFIERS.split()
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_TRIES_BEFORE_NUMBERS = 20


@kind("names")
class Names(Protocol):
    """Proposes new names for variables."""

    def propose(self, variables: Sequence[tuple[Source, Variable]]) -> Sequence[Iterable[str]]:
        """Return candidate names for each variable, in any convention, the best first.

        The first that is free is taken. If none is, a word from the list is, and that is counted.
        """


@register("names", "words")
class Words:
    """Natural names from a word list, which say nothing of what the variable is for."""

    def propose(self, variables: Sequence[tuple[Source, Variable]]) -> Sequence[Iterable[str]]:
        return [word_names(source, variable.owner, variable.name) for source, variable in variables]


def word_names(source: Source, owner: str, old_name: str) -> Iterator[str]:
    """Yield names from the word list without end, seeded by the source, function and old name."""
    random = source.random("words", owner, old_name)
    for tries in count():
        noun = random.choice(_NOUN_LIST)
        qualifier = random.choice(_QUALIFIER_LIST)
        name = noun if random.random() < 0.4 else f"{qualifier}_{noun}"
        yield name if tries < _TRIES_BEFORE_NUMBERS else f"{name}{tries}"


def short_names(code: str, random: Random) -> Iterator[str]:
    """Yield distinct short names without end, such as `acc` and `k`, that are not in the code."""
    taken = set(re.findall(r"\w+", code))
    words = _SHORT_NAMES.split()
    random.shuffle(words)
    for number in count():
        yield from (name for word in words if (name := f"{word}{number or ''}") not in taken)


def first_free(proposals: Iterable[str], source: Source, used: set[str]) -> tuple[str, str]:
    """Return the first usable proposal in the language's convention, and "".

    If there is none, return "" and what is wrong with the first: `invalid`, `keyword`, `taken` (by
    the source or by `used`), or `missing`.
    """
    has_rules = can_transform(source.language)
    reserved = transformations(source.language).RESERVED if has_rules else frozenset()
    refusal = ""
    for proposal in proposals:
        name = conventional(proposal, source.language)
        if name is None:
            refusal = refusal or "invalid"
        elif name in reserved:
            refusal = refusal or "keyword"
        elif name in source.taken or name in used:
            refusal = refusal or "taken"
        else:
            return name, ""
    return "", refusal or "missing"


def conventional(name: str, language: str) -> str | None:
    """Return the name in the language's convention, or None if it is not made of ASCII words.

    A language without transformations gets snake_case.
    """
    if not re.fullmatch(r"_*[A-Za-z][A-Za-z0-9_]{0,39}", name):
        return None
    join = transformations(language).join_words if can_transform(language) else snake_case
    return join([word.lower() for word in _WORD.findall(name)])


def snake_case(words: Sequence[str]) -> str:
    """Join words as in `row_count`."""
    return "_".join(words)


def camel_case(words: Sequence[str]) -> str:
    """Join words as in `rowCount`."""
    return words[0] + "".join(word.capitalize() for word in words[1:])
