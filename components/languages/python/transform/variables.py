"""The variables that can have any name. Module globals and attributes are not among them."""

import ast
import re
from itertools import zip_longest

from codelantern.components.code.transform.source import Source, Span, Tally, Variable
from codelantern.components.languages.python.transform.parameters import Calls
from codelantern.components.languages.python.transform.parsed import (
    FUNCTIONS,
    Parsed,
    parse,
    tree_of,
    walk,
)
from codelantern.components.languages.python.transform.scopes import Scopes, Symbol, scopes_of

_WORD = re.compile(rb"#.*|[\w\x80-\xff]+")
_NAMED = (ast.Name, ast.arg, ast.keyword)


def find_variables(source: Source, tally: Tally) -> list[Variable]:
    """Return the variables that are safe to rename, by first use. Tally the others by reason."""
    parsed = parse(source.text)
    scopes = scopes_of(parsed.tree)
    formatted = _in_f_strings(parsed, scopes)
    safe = []
    for symbol, nodes in renamable(scopes, source.callers, tally).items():
        places = [
            formatted[node] if node in formatted else _places(parsed, node, symbol.name)
            for node in nodes
        ]
        if all(places):
            owner = symbol.scope.outermost
            uses = tuple(sorted(span for spans in places for span in spans))
            safe.append(Variable(symbol.name, owner.name, parsed.span(owner.node), uses))
        else:
            tally["shown_by_f_string" if formatted.keys() & nodes else "unusual_spelling"] += 1
    return sorted(safe, key=lambda variable: variable.uses[0])


def renamable(scopes: Scopes, callers: str | None, tally: Tally) -> dict[Symbol, list[ast.AST]]:
    """Return each variable that is safe to rename, with the nodes that hold its name."""
    calls = Calls(scopes, callers)
    typed = _in_types(scopes)
    quoted = _in_queries(scopes)
    safe = {}
    for scope in scopes.opened.values():
        for symbol in scope.symbols.values() if scope.is_local else ():
            bindings = symbol.bindings
            if all(isinstance(binding, (*FUNCTIONS, ast.ClassDef)) for binding in bindings):
                continue
            parameter = next(
                (binding for binding in bindings if isinstance(binding, ast.arg)), None
            )
            reason = _reason_to_skip(symbol, typed, quoted)
            if reason := reason or (calls.reason_to_skip(parameter) if parameter else ""):
                tally[reason] += 1
            else:
                keywords = calls.keywords[parameter] if parameter else []
                safe[symbol] = [*(use.node for use in symbol.uses), *keywords]
    return safe


def _reason_to_skip(symbol: Symbol, typed: set[ast.AST | str], quoted: set[str]) -> str:
    """Return why a variable must keep its name, or ""."""
    if symbol.exposed or symbol.name in quoted:
        return "reflection"
    if symbol.mangled:
        return "special_name"
    if symbol.name in typed or any(use.node in typed for use in symbol.uses):
        return "in_annotation"
    for node in symbol.bindings:
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            return "names_definition"
        if isinstance(node, ast.alias) and not node.asname:
            return "names_import"
    return ""


def _in_queries(scopes: Scopes) -> set[str]:
    """Return the names that pandas or numexpr may look up in a caller, as in `query("a > @b")`."""
    names: set[str] = set()
    for node in scopes.of:
        if type(node) not in (ast.Constant, ast.Call):
            continue
        match node:
            case ast.Constant(str(text)) if "@" in text:
                names.update(re.findall(r"(?<!\w)@(\w+)", text))
            case ast.Call(ast.Attribute(attr="eval" | "evaluate"), [ast.Constant(str(text)), *_]):
                names.update(re.findall(r"\w+", text))
    return names


def _in_types(scopes: Scopes) -> set[ast.AST | str]:
    """Return the nodes of annotations, which may be kept as text, and type parameters' names."""
    typed: set[ast.AST | str] = set()
    for node in scopes.of:
        if isinstance(node, ast.expr):
            continue
        for name in ("annotation", "returns"):
            if annotation := getattr(node, name, None):
                typed.update(walk(annotation))
        for parameter in getattr(node, "type_params", ()):
            typed.update([parameter.name], walk(parameter))
        if type(node).__name__ == "TypeAlias":
            typed.update(walk(node))
    return typed


def _places(parsed: Parsed, node: ast.AST, name: str) -> list[Span]:
    """Return where a node has the name: nowhere, if it is spelt in another Unicode form."""
    start, end = parsed.span(node)
    if isinstance(node, ast.ExceptHandler):
        start = parsed.span(node.type).end
        end = parsed.span(node.body[0]).start
    words = [
        word for word in _WORD.finditer(parsed.data, start, end) if not word[0].startswith(b"#")
    ]
    if isinstance(node, ast.Nonlocal):
        words = [
            word for word, declared in zip(words[1:], node.names, strict=True) if declared == name
        ]
    elif isinstance(node, ast.ExceptHandler):
        words = words[1:2]
    else:
        words = words[:1] if isinstance(node, _NAMED) else words[-1:]
    return (
        [Span(*word.span()) for word in words]
        if all(word[0] == name.encode() for word in words)
        else []
    )


def _in_f_strings(parsed: Parsed, scopes: Scopes) -> dict[ast.AST, list[Span]]:
    """Return where each name in an f-string is: nowhere, if it is printed, as in `{x=}`.

    Python 3.11 misplaces these nodes, so each word is changed in turn to see which node changes.
    """
    places: dict[ast.AST, list[Span]] = {}
    for string in scopes.of:
        if not isinstance(string, ast.JoinedStr) or string in places:
            continue
        nodes = list(walk(string))
        places |= {node: [] for node in nodes}
        names = {str(_label(node)).encode() for node in nodes if isinstance(node, _NAMED)}
        start, end = parsed.span(string)
        for word in re.compile(rb"[\w\x80-\xff]+").finditer(parsed.data, start, end):
            if word[0] not in names:
                continue
            text = b"(%s_%s)" % (parsed.data[start : word.end()], parsed.data[word.end() : end])
            if probe := tree_of(text.decode()):
                pairs = zip_longest(nodes, list(walk(probe))[2:])
                changed = [old for old, new in pairs if _label(old) != _label(new)]
                if len(changed) == 1 and isinstance(changed[0], _NAMED):
                    places[changed[0]] = [Span(*word.span())]
    return places


def _label(node: ast.AST | None) -> object:
    if isinstance(node, ast.Constant):
        return node.value
    return getattr(node, "id", None) or getattr(node, "arg", None)
