"""Tests that are a `main` which asserts or throws, as HumanEvalPack's and MultiPL-E's are.

They were written for one file with the solution, so they get its imports. Each statement of `main`
that asserts is a test.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from codelantern.components.code.fragments import Parsed
from codelantern.components.code.languages import Language
from codelantern.components.code.replies import open_braces
from codelantern.components.code.replies.items import text_of
from codelantern.components.code.toolchain import Sources, sources
from codelantern.components.code.toolchain.sources import Edit

_ASSERTION = r"assert\w*|throw"
#: The tests get these by their full names, which a class of the solution does not hide.
_STANDARD = {
    **dict.fromkeys(("Arrays", "Objects", "Optional"), "java.util."),
    **dict.fromkeys(("AssertionError", "Math"), "java.lang."),
}
#: And these, where what follows shows that the library's collection is meant.
_COLLECTIONS = ("ArrayList", "HashMap", "HashSet", "List", "Map", "Set")
_FROM_ITEMS = re.compile(rb"\.of\(|(?:<[^();]*>)?\(\s*(?:Arrays\.asList|(?:List|Map|Set)\.of)\(")
_BEFORE_VALUE = re.compile(rb"[(\s]*(?:new\s+)?")


class MainTests(NamedTuple):
    """The tests' source with its reports added."""

    source: str
    #: The class that has `main`.
    owner: str
    statements: list[sources.Statement]


def as_whole_files(program: Sources, language: Language) -> tuple[str, str]:
    """Return the solution and the tests, where the tests may finish the solution's class.

    Such tests close a method, add `main` and close the class. They become a class of their own,
    and the solution gets the braces that it lacks.
    """
    if not program.tests.lstrip().startswith("}"):
        return program.solution, program.tests
    solution = program.solution + "\n}" * min(2, open_braces(program.solution, language))
    tests = sources.read(program.tests.replace("}", "class MainTests {", 1), language, True)
    owners = {
        name: text_of(node.child_by_field_name("name"))
        for node in reversed(sources.read(solution, language).root.named_children)
        for name in _methods(node)
    }
    helpers = _methods(tests.root.named_children[0])
    edits = [
        sources.before(node, f"{owners[name]}.")
        for node in tests.nodes()
        if node.type == "method_invocation" and not node.child_by_field_name("object")
        if (name := text_of(node.child_by_field_name("name"))) in owners and name not in helpers
    ]
    return solution, sources.edited(tests, edits)


def read(solution: Parsed, tests: Parsed, private: str) -> MainTests | None:
    """Return the tests ready to run, or None if they have no `main`."""
    owner = next((node for node in tests.root.named_children if "main" in _methods(node)), None)
    body = _methods(owner)["main"].child_by_field_name("body") if owner else None
    if not owner or not body:
        return None
    candidates = (node for node in body.named_children if node.type.endswith("_statement"))
    statements = sources.asserting_statements(candidates, _ASSERTION, _methods(owner))
    checks = "codelantern.Checks"
    edits = sources.wrapped(
        statements,
        f'try {{ {checks}.start("{private}", "NAME"); ',
        f' }} catch (java.lang.Throwable {private}) {{ {checks}.caught("{private}", {private}); }}'
        f' {checks}.end("{private}");',
    )
    full_names = list(_full_names(tests))
    edits += [*_casts_to_object(tests, {edit.start for edit in full_names}), *full_names]
    packages = _declarations(tests, "package_declaration")
    header = [] if packages else _declarations(solution, "package_declaration")
    header += _declarations(solution, "import_declaration")
    start = packages[0].end_byte if packages else 0
    lines = (re.sub(r"\s+", " ", text_of(node)) for node in header if not node.has_error)
    edits.append(Edit(start, start, "".join(lines)))
    name = text_of(owner.child_by_field_name("name"))
    return MainTests(sources.edited(tests, edits), name, statements)


def _full_names(tests: Parsed) -> Iterator[Edit]:
    """Yield edits that put its package before each use of a standard class."""
    for node in tests.nodes(stop=lambda node: node.type == "import_declaration"):
        is_qualified = node.prev_sibling is not None and node.prev_sibling.type == "."
        if not node.type.endswith("identifier") or is_qualified:
            continue
        if (name := text_of(node)) in _STANDARD:
            yield sources.before(node, _STANDARD[name])
        elif name in _COLLECTIONS and _FROM_ITEMS.match(tests.data, node.end_byte):
            yield sources.before(node, "java.util.")


def _casts_to_object(tests: Parsed, standard: set[int]) -> Iterator[Edit]:
    """Yield edits that keep a text or a standard value from any overload of `equals`.

    `standard` has the places at which the name of a standard class starts.
    """
    for node in tests.nodes():
        arguments = node.child_by_field_name("arguments")
        if not arguments or text_of(node.child_by_field_name("name")) != "equals":
            continue
        opening = _BEFORE_VALUE.match(tests.data, arguments.start_byte)
        start = opening.end() if opening else 0
        is_standard = start in standard or tests.data.startswith(b'"', start)
        if is_standard and arguments.named_child_count == 1:
            yield sources.before(arguments, "((java.lang.Object) ")
            yield sources.after(arguments, ")")


def _methods(declaration: Node) -> dict[str, Node]:
    body = declaration.child_by_field_name("body")
    return {
        text_of(node.child_by_field_name("name")): node
        for node in (body.named_children if body else [])
        if node.type == "method_declaration"
    }


def _declarations(parsed: Parsed, kind: str) -> list[Node]:
    return [node for node in parsed.root.named_children if node.type == kind]
