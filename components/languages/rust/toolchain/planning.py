"""Reads a Rust program, and writes the files that are compiled for it.

The solution is the crate's root, and the tests are a module of it: `#[test]` functions, or else a
`main` that asserts. They take the standard macros and types from the harness, so that the solution
cannot stand in for them.
"""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from codelantern.components.code.fragments import Parsed
from codelantern.components.code.languages import languages
from codelantern.components.code.replies.items import text_of
from codelantern.components.code.toolchain import Plan, Sources, sources
from codelantern.components.code.toolchain.sources import Edit

_ASSERTION = r"(?:debug_)?assert(?:_eq|_ne)?|panic"
_MACROS = re.compile(rf"{_ASSERTION}|vec|format|matches|unreachable")
_TYPES = {
    "String": "string::String",
    "Vec": "vec::Vec",
    "Some": "option::Option::Some",
    "None": "option::Option::None",
}
_TEST_ATTRIBUTE = re.compile(r"#\[\s*(test|cfg\(test\)|ignore|should_panic)(?!\w)(.*)\]", re.DOTALL)
_LIBRARY_TYPES = {*_TYPES, "BTreeMap", "BTreeSet", "Box", "HashMap", "HashSet", "Option"}
_COMPARING_TRAIT = r"\b(?:PartialEq|PartialOrd|Sub)\b"
#: A comparison with another type than `Self`, a new name for its trait, or a macro that may be one.
_MIXED_COMPARISON = re.compile(
    rf"{_COMPARING_TRAIT} (?:<|as |: : <)|^(?=.*\bmacro_rules\b).*{_COMPARING_TRAIT}"
)


class _Test(NamedTuple):
    #: From the tests' own module, as in `tests::test_f`.
    path: str
    #: What follows each attribute's name.
    attributes: dict[str, str]


def plan(program: Sources) -> Plan:
    """Read a program. Its details are its `files`, and the `crates` that its tests name."""
    language = languages()["rust"]
    private = sources.private_name(program)
    solution, tests_text = sources.as_whole_files(program, language)
    tests = sources.read(tests_text, language, in_tests=True)
    edits: list[Edit] = []
    functions = list(_test_functions(tests.root, "", edits))
    statements = [] if functions else _statements_of_main(tests)
    names = [test.path for test in functions] or [statement.name for statement in statements]
    calls = [_call(test, private) for test in functions]
    if not functions and "main" in _functions(tests):
        calls = [_call(_Test("main", {}), private, is_named=not statements)]
        names = names or [sources.MAIN]
    edits += sources.wrapped(
        statements, f'::{private}::statement("{private}", "NAME", || {{ ', " });"
    )
    if _MIXED_COMPARISON.search(sources.spaced(solution, language)):
        edits += _plain_results(tests, private)
    edits += _standard_names(tests, private)

    files = {
        "solution.rs": "#![no_main] "
        + solution.removeprefix("\ufeff")
        + f"\nmod tests_{private};"
        + f"\nmod imports_{private} {{ {_shared_imports(tests)} }} use imports_{private}::*;\n",
        f"tests_{private}.rs": f"""use super::*; {sources.edited(tests, edits)}
            #[export_name = "main"]
            unsafe extern "C" fn {private}(_: i32, arguments: *mut *mut ::std::os::raw::c_char) {{
                ::{private}::start(arguments);
                {" ".join(calls)}
                ::{private}::finish("{private}")
            }}
        """,
    }
    crates = re.findall(
        r"(?<=use )\w+|(?<=crate )\w+|\w+(?= : :)", sources.spaced(tests_text, language)
    )
    details = {"files": files, "crates": set(crates), "private_name": private}
    spans = [
        (node.start_point[0] + 1, node.end_point[0] + 1)
        for node in tests.nodes(stop=lambda node: node.type == "macro_invocation")
        if node.type == "macro_invocation"
    ]
    return Plan(tuple(names), details, spans, "tests.rs" if tests.has_error else "")


def _test_functions(module: Node, prefix: str, edits: list[Edit]) -> Iterator[_Test]:
    """Yield the `#[test]` functions, and add the edits that make them plain and public."""
    attributes = {}
    for node in module.named_children:
        if marked := node.type == "attribute_item" and _TEST_ATTRIBUTE.fullmatch(text_of(node)):
            attributes[marked[1]] = marked[2]
            edits.append(sources.instead(node))
        if node.type == "attribute_item" or node.type.endswith("comment"):
            continue
        name = prefix + text_of(node.child_by_field_name("name"))
        body = node.child_by_field_name("body")
        is_test = node.type == "function_item" and "test" in attributes
        is_module = node.type == "mod_item"
        if (is_test or is_module) and node.children[0].type != "visibility_modifier":
            edits.append(sources.before(node, "pub "))
        if is_test:
            yield _Test(name, attributes)
        elif is_module and body:
            yield from _test_functions(body, f"{name}::", edits)
        attributes = {}


def _call(test: _Test, private: str, is_named: bool = True) -> str:
    name = json.dumps(test.path if is_named else "", ensure_ascii=False)
    if "ignore" in test.attributes:
        return f'::{private}::ignore("{private}", {name});'
    expected = f"::{private}::std::option::Option::None"
    if "should_panic" in test.attributes:
        text = re.search(r'".*"', test.attributes["should_panic"], re.DOTALL)
        expected = f"::{private}::std::option::Option::Some({text[0] if text else json.dumps('')})"
    closure = f"&mut || ::{private}::Returned::unwrap(self::{test.path}())"
    return f'::{private}::run("{private}", {name}, {expected}, {closure});'


def _functions(parsed: Parsed) -> dict[str, Node]:
    return {
        text_of(node.child_by_field_name("name")): node
        for node in parsed.root.named_children
        if node.type == "function_item"
    }


def _statements_of_main(tests: Parsed) -> list[sources.Statement]:
    """Return the statements that are tests. There are none if `main` can return from within one."""
    functions = _functions(tests)
    body = functions["main"].child_by_field_name("body") if "main" in functions else None
    if not body or sources.words(text_of(body), tests.language) & {"return", "?"}:
        return []
    kinds = ("expression_statement", "macro_invocation")
    candidates = (node for node in body.named_children if node.type in kinds)
    return sources.asserting_statements(candidates, _ASSERTION, functions)


def _standard_names(tests: Parsed, private: str) -> Iterator[Edit]:
    """Yield edits that spell out the path of each standard macro and of the commonest types."""
    leaves = [node for node in tests.nodes() if not node.child_count]
    for previous, node in pairwise([tests.root, *leaves]):
        if not node.type.endswith("identifier") or previous.type in ("::", ".", "macro_rules!"):
            continue
        name = text_of(node)
        if _MACROS.fullmatch(name) and re.match(rb"\s*!(?!=)", tests.data[node.end_byte :][:80]):
            yield sources.instead(node, f" ::{private}::std::{name}")
        elif name in _TYPES:
            yield sources.instead(node, f" ::{private}::std::{_TYPES[name]}")


def _plain_results(tests: Parsed, private: str) -> Iterator[Edit]:
    """Yield edits that check the type of what a function returns, in a macro or to a `let`."""
    known = " ".join(sorted(sources.type_names(tests) - _LIBRARY_TYPES))
    for node in tests.nodes():
        value = node.child_by_field_name("value") if node.type == "let_declaration" else None
        function = value.child_by_field_name("function") if value else None
        if value and function and function.type == "identifier" and text_of(function).islower():
            yield sources.before(value, f' ::{private}::plain("{known}", ')
            yield sources.after(value, ")")
    for tree in (node for node in tests.nodes() if node.type == "token_tree"):
        tokens = tree.children
        for previous, name, arguments in zip(tokens, tokens[1:], tokens[2:], strict=False):
            is_function = name.type == "identifier" and text_of(name)[:1].islower()
            if is_function and previous.type not in ("::", ".") and text_of(arguments)[:1] == "(":
                yield sources.before(name, f' ::{private}::plain("{known}", ')
                yield sources.after(arguments, ")")


def _shared_imports(tests: Parsed) -> str:
    """Return the tests' top-level imports from other crates, which the solution gets as well."""
    imports = (text_of(node) for node in tests.root.children if node.type == "use_declaration")
    return " ".join(
        f"pub {text}" for text in imports if re.match(r"use\s+(?!super|self|crate)", text)
    )
