"""Which local variable or parameter each name means, by Java's rules of scope.

Where a name may mean a variable and may mean something else, it is listed among that variable's
`ambiguities`. Any other name that is in no variable's `uses` certainly means none of them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from dataclasses import field as attribute
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from codelantern.components.code.transform.source import Source
from codelantern.components.languages.java.transform.completion import Answer, completes
from codelantern.components.languages.java.transform.declarations import Declarations
from codelantern.components.languages.java.transform.inheritance import (
    declared_fields,
    has_modifier,
    inherited_fields,
    name_of,
)
from codelantern.components.languages.java.transform.parsed import (
    COMMENTS,
    METHODS,
    field,
    parts,
    root,
    text,
    walk,
)

#: The outermost of these around a node is its function.
FUNCTIONS = METHODS | {"static_initializer", "block", "lambda_expression"}

_CLASS_BODIES = {"class_body", "interface_body", "enum_body", "annotation_type_body"}
_STATEMENT_LISTS = {"block", "constructor_body", "switch_block_statement_group"}
_PATTERNS = {"type_pattern", "record_pattern_component"}
_DECLARING = _PATTERNS | {
    *("local_variable_declaration", "method_declaration", "constructor_declaration"),
    *("lambda_expression", "enhanced_for_statement", "catch_formal_parameter", "resource"),
    "instanceof_expression",
}
_WITHOUT_VARIABLES = COMMENTS | {"import_declaration", "decimal_integer_literal", "null_literal"}
#: No identifier directly below one of these is a use of a variable.
_NAMING = _PATTERNS | {
    *("labeled_statement", "break_statement", "continue_statement", "inferred_parameters"),
    *("scoped_identifier", "record_pattern", "receiver_parameter"),
}


@dataclass(eq=False)
class Local:
    """A local variable or a parameter."""

    name: str
    function: Node
    #: Its name in its declaration, then every name that means it or may mean it.
    uses: list[Node]
    #: Why a use may mean something else, by its offset.
    ambiguities: dict[int, str] = attribute(default_factory=dict)
    #: The inherited fields that would hide it at some use, if it took their name.
    hiding_fields: set[str] = attribute(default_factory=set)


class _Region(NamedTuple):
    """A range of bytes in which a variable is in scope, or may be."""

    start: int
    end: int
    sure: bool = True


def resolve(source: Source) -> list[Local]:
    """Return every local variable and parameter, in source order."""
    variables: list[Local] = []
    regions = defaultdict[str, list[tuple[_Region, Local]]](list)
    declarations = Declarations(source)
    inheritance = cache(lambda body: inherited_fields(body, declarations))
    waiting: list[tuple[Node, Node | None, tuple[Node, ...]]] = [(root(source), None, ())]
    data = source.data
    while waiting:
        node, function, classes = waiting.pop()
        kind = node.type
        if kind in ("identifier", "type_identifier"):
            at = node.start_byte
            if regions.get(name := data[at : node.end_byte].decode()):
                regions[name] = [entry for entry in regions[name] if entry[0].end > at]
                around = [entry for entry in regions[name] if entry[0].start <= at]
                if len(around) > 1:
                    around.sort(key=lambda entry: -entry[0].start)
                _use(node, around, classes, inheritance)
            continue
        if kind in _WITHOUT_VARIABLES:
            continue
        if kind in FUNCTIONS:
            function = function or node
        elif function and kind in _CLASS_BODIES:
            classes = (node, *classes)
        for declared, scope in _declarations(node, declarations) if kind in _DECLARING else ():
            variables.append(Local(text(declared), function or node, [declared]))
            regions[variables[-1].name] += [(region, variables[-1]) for region in scope]
        for child in reversed(node.named_children):
            waiting.append((child, function, classes))
    return sorted(variables, key=lambda local: local.uses[0].start_byte)


def _use(
    node: Node,
    around: list[tuple[_Region, Local]],
    classes: tuple[Node, ...],
    inheritance: Callable[[Node], set[str] | None],
) -> None:
    """Add a name to the variables that it may mean. Regions and classes come innermost first."""
    if not around or not _is_expression(node, parent := _parent(node)):
        return
    ambiguity = "looks_like_type" if node.type == "type_identifier" else ""
    for region, local in around:
        for body in (holder for holder in classes if holder.start_byte > region.start):
            if local.name in declared_fields(body):
                return
            if (inherited := inheritance(body)) is None:
                ambiguity = ambiguity or "unknown_supertype"
            elif local.name in inherited:
                ambiguity = ambiguity or "inherited_field"
            local.hiding_fields |= inherited or set()
        if parent.type == "switch_label":
            if not _may_be_constant(local):
                return
            ambiguity = ambiguity or "case_label"
        if not region.sure:
            ambiguity = ambiguity or "pattern_scope"
        local.uses.append(node)
        if ambiguity:
            local.ambiguities[node.start_byte] = ambiguity
        if region.sure:
            return


def _is_expression(name: Node, parent: Node) -> bool:
    """Return whether a name stands where it can mean a variable."""
    if name.type == "type_identifier":
        # The grammar can take `(a) - b` for a cast, and the `a.b` of `a.b::c` for a type.
        while parent.type == "scoped_type_identifier" and parent.start_byte == name.start_byte:
            parent = _parent(parent)
        if parent.type == "cast_expression":
            return text(field(parent, "value")).startswith(("+", "-"))
        return parent.type == "method_reference"
    if parent.type in _NAMING:
        return False
    if name in map(parent.child_by_field_name, ("name", "field", "key", "parameters")):
        return False
    if parent.type not in ("method_reference", "field_access", "method_invocation"):
        return True
    after = [child.type for child in parent.children if child.start_byte > name.start_byte]
    if parent.type == "method_reference":
        return "::" in after and "new" not in after
    return "this" not in after and "super" not in after


def _may_be_constant(local: Local) -> bool:
    """Return whether it is a `final` local. If not, a case label with its name is an enum's."""
    declaration = _parent(_parent(local.uses[0]))
    return declaration.type == "local_variable_declaration" and has_modifier(declaration, "final")


def _declarations(node: Node, declarations: Declarations) -> Iterator[tuple[Node, list[_Region]]]:
    """Yield the variables that a node declares, each with its scope."""
    kind = node.type
    if kind == "local_variable_declaration":
        holder = _parent(node)
        end = (
            _parent(holder) if holder.type == "switch_block_statement_group" else holder
        ).end_byte
        for declarator in node.children_by_field_name("declarator"):
            yield field(declarator, "name"), [_Region(declarator.start_byte, end)]
    elif kind in ("method_declaration", "constructor_declaration", "lambda_expression"):
        header = field(node, "parameters")
        for parameter in [header] if header.type == "identifier" else parts(header):
            if name := parameter if parameter.type == "identifier" else name_of(parameter):
                yield name, _regions(node, "body")
    elif kind == "enhanced_for_statement":
        yield field(node, "name"), _regions(node, "body")
    elif kind == "catch_formal_parameter":
        yield field(node, "name"), _regions(_parent(node), "body")
    elif kind == "resource" and (name := name_of(node)):
        yield name, [_Region(name.start_byte, field(_parent(_parent(node)), "body").end_byte)]
    elif kind == "instanceof_expression" and (name := name_of(node)):
        yield name, _where_matched(node, declarations)
    elif kind in _PATTERNS and parts(node)[-1].type == "identifier":
        name = parts(node)[-1]
        while node.type not in ("instanceof_expression", "switch_label"):
            node = _parent(node)
        yield (
            name,
            _case(name, node)
            if node.type == "switch_label"
            else _where_matched(node, declarations),
        )


def _where_matched(test: Node, declarations: Declarations) -> list[_Region]:
    """Return where a pattern has certainly matched, which is the scope of its variables."""
    regions = []
    when = True
    while True:
        parent = _parent(test)
        operator = sign.type if (sign := parent.child_by_field_name("operator")) else ""
        if operator == "!":
            when = not when
        elif operator == ("&&" if when else "||"):
            regions += _regions(parent, "right") if field(parent, "left") == test else []
        elif parent.type != "parenthesized_expression":
            break
        test = parent
    if parent.type == "guard" and when:
        return regions + _case(parent, _parent(parent))
    if parent.child_by_field_name("condition") != test:
        return regions
    if parent.type in ("if_statement", "ternary_expression"):
        matched, other = ("consequence", "alternative")[:: 1 if when else -1]
        regions += _regions(parent, matched)
        if parent.type == "if_statement":
            branches = map(parent.child_by_field_name, (matched, other))
            ours, theirs = (
                completes(branch, declarations) if branch else Answer.YES for branch in branches
            )
            if ours is not Answer.NO and theirs is not Answer.YES:
                regions += _after(parent, sure=Answer.MAYBE not in (ours, theirs))
    elif parent.type in ("while_statement", "for_statement") and when:
        regions += _regions(parent, "update") + _regions(parent, "body")
    elif parent.type in ("while_statement", "for_statement", "do_statement") and not when:
        # Compilers differ on which kinds of break end the scope.
        regions += _after(parent, sure=not _has_break(parent))
    return regions


def _after(statement: Node, *, sure: bool) -> list[_Region]:
    """Return the rest of the block that holds a statement."""
    while (holder := _parent(statement)).type == "labeled_statement":
        statement = holder
        sure = sure and not _has_break(holder)
    if holder.type not in _STATEMENT_LISTS:
        return []
    return [_Region(statement.end_byte, holder.end_byte, sure)]


def _has_break(statement: Node) -> bool:
    return any(node.type == "break_statement" for node in walk(statement))


def _case(after: Node, label: Node) -> list[_Region]:
    return [_Region(after.end_byte, _parent(label).end_byte)]


def _regions(node: Node, name: str) -> list[_Region]:
    return [_Region(*child.byte_range) for child in node.children_by_field_name(name)]


def _parent(node: Node) -> Node:
    parent = node.parent
    assert parent
    return parent
