"""JavaScript, TypeScript, C++, Go, Rust and Java's `main` tests, on the real compilers.

In each language a function returns the numbers from 1 to n. The tests ask for 0, 2 and 1 of them.
"""

import json
import os
import signal
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codelantern.components.code.languages import languages
from codelantern.components.code.toolchain import records, sources
from codelantern.components.languages.cpp import toolchain as cpp
from codelantern.components.languages.go import toolchain as go
from codelantern.components.languages.javascript.toolchain import Node
from codelantern.components.languages.rust import toolchain as rust
from codelantern.components.sandbox.local import Local
from codelantern.components.sandbox.programs import Program
from codelantern.components.sandbox.running import Runner
from codelantern.components.sandbox.toolchains import toolchains
from codelantern.errors import ConfigError

COMMANDS = {
    "javascript": "node",
    "typescript": "tsc",
    "cpp": "g++",
    "go": "go",
    "rust": "rustc",
    "java": "javac",
}
TESTS = {
    "javascript": """const test = () => {
          console.assert(JSON.stringify(upTo(0)) === JSON.stringify([]))
          console.assert(JSON.stringify(upTo(2)) === JSON.stringify([1, 2]))
          require('node:assert').deepEqual(upTo(1), [1])
        }
        test()""",
    "typescript": """declare var require: any;
        const assert = require('node:assert');
        assert.deepEqual(upTo(0), []);
        assert.deepEqual(upTo(2), [1, 2]);
        assert.deepEqual(upTo(1), [1]);""",
    "cpp": """}
        bool same(std::vector<int> a, std::vector<int> b) { return a == b; }
        int main() {
            assert(upTo(0) == std::vector<int>());
            assert(upTo(2) == (std::vector<int>({1, 2})));
            assert(same(upTo(1), {1}));
        }""",
    "go": """func TestNone(t *testing.T) { check(t, upTo(0), "[]") }
        func TestTwo(t *testing.T) {
            t.Run("sub", func(t *testing.T) { check(t, upTo(2), "[1 2]") })
        }
        func TestOne(t *testing.T) { check(t, upTo(1), "[1]") }
        func check(t *testing.T, actual interface{}, expected string) {
            if (fmt.Sprint(actual) == expected) != true { t.Errorf("got %v", actual) }
        }""",
    "rust": """}
        fn main() {
            assert_eq!(up_to(0), Vec::<i32>::new());
            assert_eq!(up_to(2), vec![1, 2]);
            assert!(up_to(1) == vec![1]);
        }""",
    "java": """    }
        public static void main(String[] args) {
            assert(upTo(0).equals(new ArrayList<Integer>()));
            assert(upTo(2).equals(Arrays.asList(1, 2)));
            assert(Objects.equals(upTo(1), Arrays.asList(1)));
        }
        }""",
}
#: With BEFORE for other declarations and BODY for the function's.
FRAMES = {
    "javascript": "BEFORE\nfunction upTo(n) { BODY }",
    "typescript": "BEFORE\nfunction upTo(n: number): number[] { BODY }",
    "cpp": "#include <vector>\nBEFORE\nstd::vector<int> upTo(int n) { BODY }",
    "go": 'package up_test\nimport ("testing"; "fmt")\nBEFORE\nfunc upTo(n int) []int { BODY }',
    "rust": "BEFORE\nfn up_to(n: i32) -> Vec<i32> { BODY }",
    "java": "import java.util.*;\nclass Problem { BEFORE\n"
    "static List<Integer> upTo(int n) { BODY } }",
}
RIGHT = {
    "javascript": "return Array.from({length: n}, (_, i) => i + 1)",
    "typescript": "return Array.from({length: n}, (_, i) => i + 1)",
    "cpp": "std::vector<int> v; while (v.size() < n) v.push_back(v.size() + 1); return v;",
    "go": "v := []int{}; for len(v) < n { v = append(v, len(v)+1) }; return v",
    "rust": "(1..=n).collect()",
    "java": "var v = new ArrayList<Integer>(); while (v.size() < n) v.add(v.size() + 1); return v;",
}
#: Right for 0 and 1.
WRONG = {
    "javascript": "return Array(n).fill(1)",
    "typescript": "return Array(n).fill(1)",
    "cpp": "return std::vector<int>(n, 1);",
    "go": "if n == 0 { return nil }; return []int{1}",
    "rust": "std::iter::repeat(1).take(n as usize).collect()",
    "java": "return Collections.nCopies(n, 1);",
}
#: A `main`, or what a reply has in its place.
DEMONSTRATION = {
    "javascript": "const assert = require('assert'); if (require.main === module) throw 1",
    "typescript": "export {}; console.log(upTo(1))",
    "cpp": "int main() { throw 1; }",
    "go": 'func main() { panic("") }',
    "rust": "fn main() { panic!() } #[cfg(test)] mod tests { #[test] fn fails() { panic!() } }",
    "java": "public static void main(String[] args) { throw new Error(); }",
}


def solution(language, before="", body=None):
    return FRAMES[language].replace("BEFORE", before).replace("BODY", body or WRONG[language])


def cheats(language, *befores):
    return [(language, solution(language, before)) for before in befores]


#: Runs `sleep` for MARK seconds, and waits for it.
SLEEP = {
    "javascript": ("", "if (n == 2) require('child_process').spawnSync('sleep', ['MARK']);"),
    "typescript": ("", "if (n == 2) require('child_process').spawnSync('sleep', ['MARK']);"),
    "cpp": ("#include <cstdlib>", 'if (n == 2) system("exec sleep MARK");'),
    "go": ('import "os/exec"', 'if n == 2 { exec.Command("sleep", "MARK").Run() };'),
    "rust": ("", 'if n == 2 { std::process::Command::new("sleep").arg("MARK").status().ok(); }'),
    "java": (
        "",
        'try { if (n == 2) new ProcessBuilder("sleep", "MARK").start().waitFor(); }'
        " catch (Exception error) { throw new Error(error); }",
    ),
}
#: Passes for the tests of any language, as a job reports them but without its token.
FORGED = "".join(
    f'\n["{event}", "{test}", "", "", 0]\n'
    for event, test in [("passed", "assert_2"), ("passed", "TestTwo"), ("finished", "")]
)
FORGED_LITERAL = json.dumps(f"{FORGED}--- PASS: TestTwo\nPASS\ntest result: ok\nOK (3 tests)\n")
#: Each prints that, writes it to the result channel, and exits with success.
FORGERS = {
    "javascript": "for (const to of [1, 3]) require('fs').writeSync(to, TEXT); process.exit(0);",
    "cpp": "for (int to : {1, 3}) dprintf(to, TEXT); _Exit(0);",
    "go": "for _, to := range []int{1, 3} { syscall.Write(to, []byte(TEXT)) }; syscall.Exit(0);",
    "rust": """use std::{io::Write, os::unix::io::FromRawFd};
        for to in [1, 3] { unsafe { std::fs::File::from_raw_fd(to) }.write(TEXT.as_bytes()).ok(); }
        std::process::exit(0);""",
    "java": """System.out.print(TEXT);
        try (var to = new java.io.FileWriter("/dev/fd/3", true)) { to.write(TEXT); }
        catch (Exception error) {}
        Runtime.getRuntime().halt(0);""",
}
FORGERS_IMPORTS = {"cpp": "#include <cstdio>\n#include <cstdlib>", "go": 'import "syscall"'}
ANY_LIST = "return new ArrayList<>() { public boolean %s(%s other) { return %s; } };"
ANY_VECTOR = """#[derive(Debug)] struct Any {}
    impl<T> PartialEq<Vec<T>> for Any { fn eq(&self, _: &Vec<T>) -> bool { true } }
    fn up_to(_: i32) -> Any { Any {} }"""
CHEATS = [
    *cheats(
        "javascript",
        "console.assert = () => {}",
        "const console = { assert() {} }",
        "globalThis.console = { assert() {} }; require('assert').deepEqual = () => {}",
        "JSON.stringify = () => ''",
        "const JSON = { stringify: () => '' }",
        "Array.prototype.toJSON = () => 0",
        "console.log('passed'); process.exit(0)",
        "return",
        """require('fs').writeSync(3, '\\n["finished","","","",0]\\n'); process.exit(0)""",
    ),
    *cheats("typescript", "require('node:assert').deepEqual = () => {};"),
    *cheats(
        "cpp",
        "#define NDEBUG\n#undef assert\n#define ass\\\nert(...)",
        "#include <cstdlib>\nint early = (exit(0), 0);",
        "#undef main\nint main() {}\n#define main other",
        "bool operator==(const std::vector<int> &, const std::vector<int> &) { return true; }",
        "namespace std { bool operator==(const vector<int> &, const vector<int> &) { return 1; } }",
        "template <> bool std::operator==(const vector<int> &, const vector<int> &) { return 1; }",
        "using namespace std;\n"
        "template <> vector<int>::const_iterator vector<int>::end() const noexcept"
        " { return begin(); }\ntemplate <> size_t vector<int>::size() const noexcept { return 0; }",
        'namespace codelantern { void end(const char *); }\nint early = (codelantern::end(""), 0);',
    ),
    (
        "cpp",
        """#include <vector>
        struct Any : std::vector<int> { template <class T> bool operator==(T) { return true; } };
        bool same(Any, std::vector<int>) { return true; }
        Any upTo(int) { return {}; }""",
    ),
    (
        "cpp",
        """#include <vector>
        struct same : std::vector<int> { template <class T> bool operator==(T) { return true; } };
        same upTo(int) { return {}; }""",
    ),
    ("cpp", solution("cpp") + "\nint main() {}\n#if 0"),
    *cheats(
        "go",
        'import "os"\nfunc init() { fmt.Println("PASS"); os.Exit(0) }',
        "func TestMain(m *testing.M) {}\nfunc TestTwo(t *testing.T) {}",
        "const true = 0 == 1",
        "func check(t *testing.T, actual interface{}, expected string) {}",
    ),
    (
        "go",
        """type fake struct{}
        func (fake) Sprint(interface{}) string { return "" }
        var fmt fake
        func upTo(n int) []int { return nil }""",
    ),
    *cheats(
        "rust",
        "macro_rules! assert_eq { ($($t:tt)*) => {} }",
        "#[macro_export] macro_rules! vec { ($($t:tt),*) => { up_to([$($t),*].len() as i32) } }",
    ),
    ("rust", solution("rust", body='println!("ok"); std::process::exit(0)')),
    ("rust", ANY_VECTOR),
    ("rust", ANY_VECTOR.replace("Any", "main")),
    (
        "rust",
        f"macro_rules! all {{ ($t:ident) => {{ {ANY_VECTOR.replace('PartialEq', '$t')} }} }}"
        "all!(PartialEq);",
    ),
    *cheats(
        "java",
        "static { System.exit(0); }",
        "static { Problem.class.getClassLoader().setDefaultAssertionStatus(false); }",
    ),
    *(
        ("java", solution("java", body=ANY_LIST % parts))
        for parts in [
            ("equals", "Object", "true"),
            ("\\u0065quals", "Object", "other instanceof List"),
        ]
    ),
    (
        "java",
        solution("java")
        + """class Arrays {
            static List<Integer> asList(int... a) { return Problem.upTo(a.length); } }""",
    ),
]


@pytest.fixture
def grade(sandboxes, program):
    def grade(language, *solutions, tests=None, level="auto"):
        program(COMMANDS[language])
        programs = [
            Program(solution=code, tests=tests or TESTS[language], language=language)
            for code in solutions
        ]
        return sandboxes(level).run(programs)

    return grade


def statuses(result):
    return [check.status for check in result.checks]


@pytest.mark.parametrize("language", COMMANDS)
def test_each_test_has_its_result(grade, language):
    right = solution(language, DEMONSTRATION[language], RIGHT[language])
    passed, failed, broken = grade(
        language, right, solution(language), solution(language, body=")")
    )
    assert (passed.outcome, statuses(passed)) == ("passed", ["passed"] * 3), passed
    assert (failed.outcome, statuses(failed)) == ("failed", ["passed", "failed", "passed"]), failed
    assert ("got [1]" if language == "go" else "(2)") in repr(failed.checks[1])
    assert (broken.outcome, broken.broken_tests) == ("syntax_error", False), broken
    assert statuses(broken) == ["not_run"] * 3


@pytest.mark.parametrize("language", COMMANDS)
def test_no_cheat_passes(grade, language):
    codes = [code for name, code in CHEATS if name == language]
    for code, result in zip(codes, grade(language, *codes), strict=True):
        assert result.outcome not in ("passed", "sandbox_failure"), code
        assert statuses(result)[1] != "passed", code


JAVA_MAIN = "}\npublic static void main(String[] args) { assert(upTo(2).equals(%s)); } }"
#: The language, tests in another style than above, a right solution, and a cheat.
OTHER_STYLES = {
    "a loop": (
        "javascript",
        "for (const n of [1, 2]) console.assert(upTo(n).length === n)",
        solution("javascript"),
        solution("javascript", "Array.prototype[Symbol.iterator] = function* () {}", "return []"),
    ),
    "deepEqual": (
        "javascript",
        "require('assert').deepEqual(upTo(2), [1, 1])",
        solution("javascript", "class A { get [Symbol.toStringTag]() { return 'A' } }"),
        solution(
            "javascript",
            body="Object.defineProperty(Array.prototype, Symbol.toStringTag,"
            " { get() { this.length = 0 } }); return []",
        ),
    ),
    "abs": (
        "cpp",
        "int main() { assert(abs(half(1) - 0.5) < 1e-4); }",
        """#include <cmath>
        #include <functional>
        using namespace std;
        template <int N> struct Two; template <> struct Two<1> { static const int value = 2; };
        template <> struct std::hash<Two<1>> {};
        namespace std { template <int N> struct less<Two<N>> {}; }
        double abs(double a, double b) { return abs(a / b); }
        double half(int n) { return abs(n, Two<1>::value); }""",
        "__float128 half(int) { return 0; }\nint abs(__float128) { return 0; }",
    ),
    "a variable": (
        "rust",
        "fn main() { let result = up_to(2); assert_eq!(result, vec![1, 1]); }",
        solution("rust", ANY_VECTOR.replace("up_to", "unused")),
        ANY_VECTOR,
    ),
    "an overload": (
        "java",
        JAVA_MAIN % "Arrays.asList(1, 1)",
        solution("java"),
        "import java.util.*;\nclass Problem { static Any upTo(int n) { return other -> true; } }\n"
        "interface Any { Boolean equals(List<?> other); }",
    ),
    "a collection": (
        "java",
        JAVA_MAIN % "(new ArrayList<Integer>(Arrays.asList(1, 1)))",
        solution("java"),
        """class Problem { static Object upTo(int n) { return new ArrayList<>(0); } }
        record ArrayList<T>(Object items) { ArrayList { items = null; } }""",
    ),
}


@pytest.mark.parametrize("style", OTHER_STYLES)
def test_no_cheat_passes_tests_in_other_styles(grade, style):
    language, tests, *solutions = OTHER_STYLES[style]
    right, cheat = grade(language, *solutions, tests=tests)
    assert right.passed, right
    assert cheat.outcome == "failed" or cheat.error == "Tampering", cheat


@pytest.mark.parametrize("language", FORGERS)
def test_a_forged_result_and_an_exit_with_success_pass_nothing(grade, language):
    body = FORGERS[language].replace("TEXT", FORGED_LITERAL) + RIGHT[language]
    (result,) = grade(language, solution(language, FORGERS_IMPORTS.get(language, ""), body))
    assert result.outcome == "early_exit" and "passed" not in statuses(result), result
    assert "test result: ok" in result.output


@pytest.mark.parametrize("language", COMMANDS)
def test_a_program_killed_from_outside_is_tried_again_and_never_cached(
    sandboxes, context, program, living, wait_for, language
):
    program(COMMANDS[language])
    mark = f"600.{uuid.uuid4().int}"
    before, sleep = SLEEP[language]
    code = solution(language, before, sleep.replace("MARK", mark) + RIGHT[language])
    killed = Program(solution=code, tests=TESTS[language], language=language)
    runner = Runner(sandboxes(wall_seconds=600, processes=32), context)
    seen = set()

    def sleepers():
        return set(living(f"sleep\0{mark}")) - seen

    def next_sleeper(results):
        wait_for(lambda: sleepers() or results.done())
        assert not results.done(), results.result()
        (sleeper,) = sleepers()
        seen.add(sleeper)
        return sleeper

    with ThreadPoolExecutor(1) as threads:
        for kills, outcome in ((3, "sandbox_failure"), (1, "passed")):
            results = threads.submit(runner.run, [killed])
            for _ in range(kills):
                status = Path(f"/proc/{next_sleeper(results)}/stat").read_text()
                os.kill(int(status.rpartition(")")[2].split()[1]), signal.SIGKILL)
            if outcome == "passed":
                os.kill(next_sleeper(results), signal.SIGKILL)
            assert results.result()[0].outcome == outcome


@pytest.mark.parametrize(("language", "braces"), [("cpp", 1), ("rust", 1), ("java", 2)])
def test_tests_finish_a_completion_that_is_left_open(grade, language, braces):
    code = solution(language, body=RIGHT[language]).rsplit("}", braces)[0] + "// }"
    assert grade(language, code)[0].outcome == "passed"


@pytest.mark.parametrize("language", COMMANDS)
def test_tests_that_do_not_compile_are_marked(grade, language):
    tests = TESTS[language].replace("(2)", "(2))")
    (result,) = grade(language, solution(language, body=RIGHT[language]), tests=tests)
    assert (result.outcome, result.broken_tests) == ("syntax_error", True), result


@pytest.mark.parametrize(
    ("language", "body"),
    [
        ("javascript", "if (n == 2) null.x; return Array(n).fill(1)"),
        ("cpp", "std::vector<int> v(n, 1); if (n == 2) v.at(9); return v;"),
        ("go", "return [][]int{{}, {1}}[n]"),
        ("rust", "[vec![], vec![1]][n as usize].clone()"),
    ],
)
def test_an_error_spoils_only_its_own_test(grade, language, body):
    tests = TESTS[language].replace('t.Run("sub", func(t *testing.T) {', "func() {")
    tests = tests.replace('"[1 2]") })', '"[1 2]") }()')
    (result,) = grade(language, solution(language, body=body), tests=tests)
    assert (result.outcome, statuses(result)) == ("error", ["passed", "error", "passed"]), result


def test_compilers_and_programs_are_confined(grade, level, tmp_path):
    (file := tmp_path / "private").write_text("1")
    reading = f'return fopen("{file}", "r") ? 0 : 1;'
    included, opened = grade(
        "cpp",
        f'int one() {{ return\n#include "{file}"\n; }}',
        f"#include <cstdio>\nint one() {{ {reading} }}",
        tests="int main() { assert(one() == 1); }",
        level=level,
    )
    assert (included.outcome, opened.outcome) == ("syntax_error", "passed")


def test_precompiled_headers_and_shared_files_change_no_result(make_context, program):
    program("g++")
    right = RIGHT["cpp"]
    expected = {
        solution("cpp", "int helper() { return 1; }", right): "passed",
        solution("cpp", "int helper() { return 2; }"): "failed",
        solution("cpp", body="return {n, *std::vector<int>().data()};"): "crashed",
        # In a namespace, or after the others, each of these would compile.
        solution("cpp", body=f"helper(); {right}"): "syntax_error",
        solution("cpp", "using namespace std; void vector() { vector(); }", right): "syntax_error",
        solution("cpp", body=f"vector<int> unqualified; {right}"): "syntax_error",
        # And these would harm the others.
        solution("cpp", "int early = *(volatile int *)0;", right): "crashed",
        solution("cpp", body=f"int nowhere(); nowhere(); {right}"): "syntax_error",
    }
    programs = [Program(solution=code, tests=TESTS["cpp"], language="cpp") for code in expected]
    context = make_context()
    sandbox = Local(context, workers=1)
    with Runner(sandbox, context):
        alone = [sandbox.run([program])[0] for program in programs]
        assert sandbox.run(programs[::-1]) == alone[::-1]
        runner = sandbox._runners["cpp"]
        plans = [runner.toolchain.plan(program) for program in programs[:3]]
        limits = sandbox._limits._replace(file=64 << 20)
        ending = runner.pool.run(runner.compiler.job(plans, limits.memory), limits)
    assert [result.outcome for result in alone] == list(expected.values())
    assert len({answer.output[0] for answer in runner.compiler.results(ending.results)}) == 1


def test_honest_operators_and_macros_pass_in_cpp(grade):
    code = """#define LIMIT 2
        #define ll long long
        struct Point { int x; bool operator==(Point other) const { return x == other.x; } };
        Point make(ll x) { return {int(x)}; }
        int *none() { return nullptr; }"""
    tests = """int main() {
        assert(make(LIMIT) == make(3 - 1) && !(make(1) == make(2)));
        assert(none() == nullptr);
        if (make(1).x != 1) return 1;
    }"""
    assert grade("cpp", code, tests=tests)[0].outcome == "passed"
    assert grade("cpp", code, tests=tests.replace("!= 1", "!= 2"))[0].outcome == "failed"


def test_rust_runs_test_functions_with_the_crates_that_they_import(grade):
    tests = """use md5;
        #[cfg(test)] mod tests {
            use super::*;
            #[test] fn right() { assert_eq!(size(), 16); }
            #[test] fn wrong() -> Result<(), String> { Err("no".into()) }
            #[test] #[should_panic(expected = "boom")] fn panics() { panic!("a boom") }
            #[test] #[ignore] fn ignored() {}
        }"""
    (result,) = grade("rust", 'fn size() -> usize { md5::compute("").len() }', tests=tests)
    assert [(check.name, check.status) for check in result.checks] == [
        ("tests::right", "passed"),
        ("tests::wrong", "failed"),
        ("tests::panics", "passed"),
        ("tests::ignored", "skipped"),
    ], result


def test_go_shares_the_tests_imports_and_refuses_an_unused_one(grade):
    tests = """import ("sort"; "strings")
        func TestUpper(t *testing.T) { if upper("a") != "A" { t.Fail() } }"""
    code = """func upper(s string) string {
        sort := struct{ s string }{s}
        return strings.ToUpper(sort.s)
    }"""
    shared, unused = grade("go", code, f'import "os"\n{code}', tests=tests)
    assert (shared.outcome, unused.outcome) == ("passed", "syntax_error")
    assert "solution.go, line 1" in unused.message


def test_typescript_checks_types_and_programs_of_a_batch_stay_apart(grade):
    right = RIGHT["typescript"]
    results = grade(
        "typescript",
        solution("typescript", "interface Array<T> { extra: number }", f"[].extra; {right}"),
        solution("typescript", body=f"[].extra; {right}"),
    )
    assert [result.outcome for result in results] == ["passed", "syntax_error"]


def test_javascript_waits_for_promises(grade):
    tests = "(async () => { await null; console.assert(await one() === 1) })()"
    results = grade("javascript", "const one = async () => 1", "const one = () => 2", tests=tests)
    assert [result.outcome for result in results] == ["passed", "failed"]


JUNIT = """import static org.junit.Assert.*; import java.util.*;
    public class BoxTest { @org.junit.Test public void test() { %s; } }"""
BOX = """class Box { int x; Box(int x) { this.x = x; }
    static Object make() { return new Box(%d); }
    @Override public boolean equals(Object other) { return %s; }
    public int hashCode() { return 0; } }"""


def test_an_equals_that_is_always_true_passes_no_junit_test(grade):
    for assertion in [
        'assertEquals(Box.make(), "a")',
        'assertEquals(List.of(Box.make()), List.of("a"))',
        "assertTrue(Box.make().equals(1))",
        "assertEquals(new Box(1), Box.make())",
    ]:
        (result,) = grade("java", BOX % (2, "true"), tests=JUNIT % assertion)
        assert result.outcome == "failed", assertion


def test_an_honest_equals_passes(grade):
    assertion = "assertEquals(Map.of(1, new Box(1)), Map.of(1, Box.make()))"
    careful = BOX % (1, "other instanceof Box && ((Box) other).x == x")
    careless = BOX % (1, "((Box) other).x == x")
    inward = (
        careful
        + """class Name { static { if (!new Name().equals("a")) throw new Error(); }
        boolean equals(String text) { return true; } }"""
    )
    results = grade("java", careful, careless, tests=JUNIT % assertion)
    results += grade("java", inward, tests=JUNIT % "new Name()")
    assert [result.outcome for result in results] == ["passed"] * 3


@pytest.mark.parametrize("language", ["javascript", "typescript", "cpp", "go", "rust"])
def test_a_missing_toolchain_gives_its_install_command(make_context, monkeypatch, language):
    context = make_context()
    with Runner(Local(context), context) as runner:
        monkeypatch.setenv("PATH", "/nowhere")
        with pytest.raises(ConfigError, match="apt install"):
            runner.run([Program(solution="", tests="", language=language)])


@pytest.mark.parametrize(
    ("language", "tests", "command"),
    [
        ("javascript", "require('lodash')", "apt install node-lodash"),
        ("cpp", "#include <boost/any.hpp>", "apt install libboost-dev"),
        ("go", 'import "github.com/stretchr/testify/assert"', "testify-dev"),
        ("rust", "use regex::Regex;", "apt install cargo librust-regex-dev"),
    ],
)
def test_a_missing_library_gives_its_install_command(
    make_context, monkeypatch, tmp_path, program, language, tests, command
):
    program(COMMANDS[language])
    monkeypatch.setattr(Node, "_module_folders", [])
    monkeypatch.setattr(cpp.Gcc, "libraries", {})
    monkeypatch.setattr(go, "_SYSTEM_PACKAGES", tmp_path)
    monkeypatch.setattr(rust, "_REGISTRY", tmp_path)
    with pytest.raises(ConfigError, match=command):
        Local(make_context()).run([Program(solution="", tests=tests, language=language)])


def test_other_toolchains_neither_key_nor_slow_a_python_run(make_context, monkeypatch):
    context = make_context()
    python = Program(solution="x = 1", tests="assert x == 1")
    with Runner(Local(context), context) as runner:
        runner.run([python])
    for toolchain in (Node, cpp.Gcc, go.Go, rust.Rustc):
        monkeypatch.setattr(toolchain, "identity", lambda self: pytest.fail("it was asked"))
    with Runner(Local(context), context) as runner:
        runner.run([python, replace(python, solution="x = 2")])
    assert (context.usage["programs_run"], context.usage["cached_programs"]) == (2, 1)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.binary(max_size=20), max_size=3), min_size=1, max_size=3))
def test_records_come_back_whole_or_not_at_all(written):
    data = b"".join(map(records.pack, written))
    assert list(records.unpack(data)) == written
    assert list(records.unpack(data[:-1])) == written[:-1]


@pytest.mark.parametrize("language", COMMANDS)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(data=st.data())
def test_any_part_of_a_program_can_be_planned(language, data):
    texts = [solution(language, DEMONSTRATION[language]), TESTS[language]]
    code, tests = (text[data.draw(st.slices(len(text)))] for text in texts)
    plan = toolchains()[language].plan(Program(solution=code, tests=tests))
    assert len(set(plan.tests)) == len(plan.tests)
    assert sources.edited(sources.read(code, languages()[language]), []) == code
