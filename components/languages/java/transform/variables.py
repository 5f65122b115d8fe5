"""The local variables and parameters that can be renamed. Fields never are."""

import re
from functools import cache

from tree_sitter import Node

from codelantern.components.code.transform.source import Source, Span, Tally, Variable
from codelantern.components.languages.java.transform.inheritance import name_of
from codelantern.components.languages.java.transform.parsed import (
    COMMENTS,
    HIDING_ESCAPE,
    METHODS,
    field,
    owner,
    parts,
    text,
)
from codelantern.components.languages.java.transform.scopes import Local, resolve

_PARAM_TAG = re.compile(rb"@param[\s*]+([\w$\x80-\xff]+)")


def find_variables(source: Source, tally: Tally) -> list[Variable]:
    """Return the variables that are safe to rename, and tally the others by reason.

    A parameter's uses include its `@param` in the Javadoc, which comes before its `scope`.
    """
    renamable = []
    has_escapes = bool(re.search(r"\\u+00", source.text))
    hides_code = cache(lambda function: has_escapes and HIDING_ESCAPE.search(text(function)))
    owner_of = cache(owner)
    for local in resolve(source):
        method = _method(local.uses[0])
        if reason := _reason_to_keep(local, method, source, bool(hides_code(local.function))):
            tally[reason] += 1
            continue
        uses = _javadoc_uses(local.name, method) if method else []
        uses += [Span(use.start_byte, use.end_byte) for use in local.uses]
        scope = Span(local.function.start_byte, local.function.end_byte)
        renamable.append(Variable(local.name, owner_of(local.function), scope, tuple(uses)))
    return renamable


def _reason_to_keep(local: Local, method: Node | None, source: Source, hides_code: bool) -> str:
    """Return why a variable must keep its name, or ""."""
    if local.ambiguities:
        return next(iter(local.ambiguities.values()))
    # A new name is none of the text's words, and is written as a constant only if the old one is.
    unseen_fields = local.hiding_fields and local.hiding_fields - source.taken
    if any(local.name.isupper() or not name.isupper() for name in unseen_fields):
        return "inherited_field"
    if method and _is_canonical(method):
        return "record_component"
    if hides_code:
        return "unicode_escape"
    return "unnamed" if local.name == "_" else ""


def _method(name: Node) -> Node | None:
    """Return the method or constructor whose parameter is declared by this name."""
    node = name.parent
    while node and node.type in ("variable_declarator", "spread_parameter", "formal_parameter"):
        node = node.parent
    method = node.parent if node and node.type == "formal_parameters" else None
    return method if method and method.type in METHODS else None


def _is_canonical(method: Node) -> bool:
    """Return whether it is a record's canonical constructor, whose parameters' names are fixed."""
    record = method.parent and method.parent.parent
    if method.type == "method_declaration" or not record or record.type != "record_declaration":
        return False
    ours, components = (
        [
            text(name)
            for parameter in parts(field(node, "parameters"))
            if (name := name_of(parameter))
        ]
        for node in (method, record)
    )
    return ours == components


def _javadoc_uses(name: str, method: Node) -> list[Span]:
    """Return where a method's Javadoc names a parameter."""
    comment = method.prev_sibling
    while comment and comment.type in COMMENTS and not text(comment).startswith("/**"):
        comment = comment.prev_sibling
    if not comment or comment.type not in COMMENTS:
        return []
    at = comment.start_byte
    return [
        Span(at + match.start(1), at + match.end(1))
        for match in _PARAM_TAG.finditer(text(comment).encode())
        if match[1] == name.encode()
    ]
