"""Reads a C++ program, and writes the files that are compiled for it.

The tests are a `main` that asserts. They share a translation unit with the solution, but not its
macros, its `main`, or its overloads of their own functions and of the library's comparisons.
"""

import re
from collections.abc import Iterator
from string import Template

from tree_sitter import Node

from codelantern.components.code.fragments import Parsed
from codelantern.components.code.languages import Language, languages
from codelantern.components.code.replies.items import text_of
from codelantern.components.code.toolchain import Plan, Sources, Unreadable, sources
from codelantern.components.code.toolchain.sources import Edit
from codelantern.components.languages.cpp.toolchain import sharing

_ALL_HEADERS = "bits/stdc++.h"
_HEADER = r"#[ \t]*include[ \t]*<([\w/+]+(?:\.h|\.hpp)?)>"
_OPENING = re.compile(
    rf"(?:\s|//[^\n\\]*+\n|/\*.*?\*/|using namespace std;|{_HEADER})*+", re.DOTALL
)
_OPERATORS = {"==": "equal", "!=": "differ", "-": "minus"}
_BUILT_IN_TYPES = "bool char const double false float int long short signed true unsigned void"
_LIBRARY_TYPES = """
    any array deque list map optional pair set size_t string tuple unordered_map unordered_set
    vector
"""
#: The library's templates that programs have cause to specialise.
_CUSTOMISABLE = """
    equal_to greater hash iterator_traits less numeric_limits swap tuple_element tuple_size
"""
_AROUND_NAME = ("_definition", "declaration", "_declarator")
#: In the tokens: the definition of a function with which tests measure a difference.
_OWN_ABS = re.compile(r"\bf?abs \( [^(){};]*\) [^(){};]*\{")
#: Words in lower case that are no macro's name, or that of a library's macro.
_NEVER_UNDEFINED = """
    and and_eq bitand bitor compl not not_eq or or_eq xor xor_eq defined errno stdin stdout
    stderr offsetof
"""
_HARNESS_WORDS = """
    bool catch caught char codelantern differ end equal fail guarded int minus offer return start
    static static_cast try void
"""
_UNIT = Template("""
$imports
struct $private { static constexpr const char *key = "$private", *known = " $known "; };
#define main solution_main
#include "solution_$private.cpp"
$undefined
#define ${private}_assert(...) \\
    ((__VA_ARGS__) ? void() : ::codelantern::fail("$private", #__VA_ARGS__, __LINE__))
#include "tests_$private.cpp"
static int ${private}_offered =
    ::codelantern::offer("$private", "$whole", (int (*)(int, char **))$entry);
""")


def plan(program: Sources) -> Plan:
    """Read a program.

    Its details are its `files`, the `unit` that includes them, the `headers` to include before
    that, and what it `needs` to share a translation unit with others.
    """
    language = languages()["cpp"]
    private = sources.private_name(program)
    solution, tests_text = sources.as_whole_files(program, language)
    tests = sources.read(tests_text, language, in_tests=True)
    functions = _functions(tests)
    body = functions["main"].child_by_field_name("body") if "main" in functions else None
    statements = sources.asserting_statements(
        (node for node in (body.named_children if body else []) if node.type.endswith("statement")),
        "assert",
        functions,
    )
    whole = sources.MAIN if body and not statements else ""
    names = tuple(filter(None, [whole, *(statement.name for statement in statements)]))

    # The preprocessor joins these lines, even inside a word.
    joined = re.sub(r"\\[ \t]*\r?\n", "", solution)
    solution_words = set(re.findall(r"[A-Za-z_]\w*", joined, re.ASCII))
    test_words = {word for word in sources.words(tests_text, language) if word.isidentifier()}
    edits = sources.wrapped(
        statements,
        f'try {{ ::codelantern::start("{private}", "NAME", LINE); ',
        f' }} catch (...) {{ ::codelantern::caught("{private}"); }}'
        f' ::codelantern::end("{private}");',
    )
    if "template" in solution_words:
        _refuse_specialisations(joined, language, names)
    may_answer = solution_words & {"operator", "define"} or (
        solution_words & {"abs", "fabs"} and _OWN_ABS.search(sources.spaced(joined, language))
    )
    is_guarded = bool(may_answer) and "operator" not in test_words
    known = []
    if is_guarded:
        known = [*sorted(sources.type_names(tests) - set(_LIBRARY_TYPES.split())), _BUILT_IN_TYPES]
        _refuse_operators_in_std(joined, language, names)
        edits += _guarded_operators(tests, private)
    edits += _private_names(tests, functions, private)
    if body:
        edits.append(Edit(body.end_byte - 1, body.end_byte - 1, " return 0; "))

    imports = _opening(tests_text)
    # Only macros of the solution's own, whose names must stand in its text.
    macros = (test_words | set(_HARNESS_WORDS.split())) & solution_words
    macros -= set(_NEVER_UNDEFINED.split())
    undefined = {"main", *macros} if "define" in solution_words else {"main"}
    unit = _UNIT.substitute(
        imports=imports,
        private=private,
        known=" ".join(known),
        undefined="\n".join(f"#undef {word}" for word in sorted(undefined) if not word.isupper()),
        whole=whole,
        entry=f"main_{private}" if body else "+[](int, char **) { return 0; }",
    )
    details = {
        "unit": unit,
        "files": {
            f"solution_{private}.cpp": solution.removeprefix("\ufeff") + "\n",
            f"tests_{private}.cpp": sources.edited(tests, edits) + "\n",
        },
        "headers": _first_headers(imports, _opening(solution), language),
        "needs": None if is_guarded else sharing.needs(sources.read(solution, language), tests),
        "private_name": private,
    }
    spans = [statement.lines for statement in statements]
    return Plan(names, details, spans, "tests.cpp" if tests.has_error else "")


def _opening(text: str) -> str:
    """Return the includes of libraries that a file starts with, and its `using namespace std`."""
    opening = _OPENING.match(text)
    return text[: opening.end()] if opening else ""


def _first_headers(imports: str, opening: str, language: Language) -> tuple[str, ...]:
    """Return some of the headers that the program includes before any code, to be precompiled.

    Including them earlier changes nothing. They are chosen so that many programs have the same.
    """
    of_tests, of_solution = (
        set(re.findall(_HEADER, re.sub(language.comment_pattern, "", text, flags=re.DOTALL)))
        - sharing.ASSERT_HEADERS
        for text in (imports, opening)
    )
    if _ALL_HEADERS in of_tests | of_solution:
        return (_ALL_HEADERS,)
    return tuple(sorted(of_tests or of_solution))


def _functions(tests: Parsed) -> dict[str, Node]:
    """Return the functions that the tests define, by name."""
    functions = {}
    for member in tests.root.named_children:
        node = member.named_children[-1] if member.type == "template_declaration" else member
        declarator = node.child_by_field_name("declarator")
        if node.type == "function_definition" and declarator:
            name = declarator.child_by_field_name("declarator")
            if name and name.type == "identifier":
                functions[text_of(name)] = node
    return functions


def _private_names(tests: Parsed, functions: dict[str, Node], private: str) -> Iterator[Edit]:
    """Yield edits that give `assert` and the tests' functions names that the solution lacks."""
    for node in tests.nodes():
        is_qualified = node.parent is not None and node.parent.type == "qualified_identifier"
        if node.type != "identifier" or is_qualified:
            continue
        if (name := text_of(node)) in functions:
            yield sources.instead(node, f"{name}_{private}")
        elif name == "assert":
            yield sources.instead(node, f"{private}_assert")


def _guarded_operators(tests: Parsed, private: str) -> list[Edit]:
    """Return edits that pass the tests' comparisons through the functions of harness.h."""
    openers = []
    closers = []
    for node in tests.nodes():
        if not (operator := node.child_by_field_name("operator")):
            continue
        has_null = any(child.type == "null" for child in node.children)
        if node.type == "binary_expression" and operator.type in _OPERATORS and not has_null:
            function = f" ::codelantern::guarded<{private}>::{_OPERATORS[operator.type]}"
            openers.append(sources.before(node, f"{function}(("))
            closers += [sources.instead(operator, "), ("), sources.after(node, "))")]
        elif node.type == "unary_expression" and operator.type in ("!", "not"):
            openers.append(sources.after(operator, " static_cast<bool>("))
            closers.append(sources.after(node, ")"))
    return openers + closers


def _refuse_specialisations(solution: str, language: Language, names: tuple[str, ...]) -> None:
    """Refuse the solution's own version of a library's template, such as `std::vector::size`."""
    for node in sources.read(solution, language).nodes():
        if node.type != "template_declaration" or node.named_child_count < 2:
            continue
        declared = node.named_children[-1]
        is_class = declared.type.endswith("_specifier")
        if not is_class and node.named_children[0].named_children:
            continue
        while declared.named_children and declared.type.endswith(_AROUND_NAME):
            declared = declared.child_by_field_name("declarator") or declared.named_children[-1]
        name = (is_class and declared.child_by_field_name("name")) or declared
        first, second, *_ = [*re.findall(r"\w+", text_of(name)), "", ""]
        outer = node.parent.parent if node.parent else None
        is_in_std = outer is not None and text_of(outer.child_by_field_name("name")) == "std"
        is_member = not is_class and first in _LIBRARY_TYPES.split()
        is_of_library = is_in_std or first == "std" or is_member
        is_new = is_class and name.type == "type_identifier"
        template = second if first == "std" else first
        if is_of_library and not is_new and template not in _CUSTOMISABLE.split():
            raise Unreadable(f"The solution specialises the library's {template}.", names)


def _refuse_operators_in_std(solution: str, language: Language, names: tuple[str, ...]) -> None:
    """Refuse a comparison that the solution adds to `std`, which the standard forbids as well."""
    for node in sources.read(solution, language).nodes():
        is_std = text_of(node.child_by_field_name("name")) == "std"
        if node.type != "namespace_definition" or not is_std:
            continue
        if re.search(r"operator (==|!=|-) ", sources.spaced(text_of(node), language)):
            raise Unreadable("The solution defines a comparison in the namespace std.", names)
