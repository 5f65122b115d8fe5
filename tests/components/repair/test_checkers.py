"""The sandbox and project checkers, on small projects that the tests write."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from codelantern import ConfigError
from codelantern.components.data.bug import Bug
from codelantern.components.repair.checker import Version, failing
from codelantern.components.repair.project.checker import Commands
from codelantern.components.repair.project.files import Unusable, locate
from codelantern.components.repair.sandbox_checker import InSandbox
from codelantern.components.sandbox.local import Local
from codelantern.components.sandbox.running import UNISOLATED


@pytest.fixture
def in_sandbox(context):
    with closing(InSandbox(context, Local(context, cpu_seconds=0.2, output_kb=8))) as checker:
        yield checker


def test_a_hang_is_not_the_same_failure(in_sandbox):
    bug = Bug(id="a", language="python", buggy="", fixed="", tests="assert f(1)\nassert f(2)")
    bodies = ["return 0", "raise KeyError", "while x: pass", "while x: print(x)", "return ("]
    results = in_sandbox.check([Version(bug, f"def f(x):\n    {body}") for body in bodies])
    wrong, raises, hangs, floods, broken = map(failing, results)
    assert wrong == raises and hangs == floods and len({wrong, hangs, broken}) == 3
    with pytest.raises(ConfigError, match="no 'tests' for 1 bug, such as a"):
        in_sandbox.prepare([replace(bug, tests="")])


BUG = Bug(
    id="Sums-7", language="python", buggy="    return 1", fixed="    return 2", project="Sums"
)
TESTS = """import sums
if sums.two() != 2:
    raise SystemExit(f"FAIL two: got {sums.two()}")
print("all passed")
"""


@pytest.fixture
def commands(context, tmp_path, program):
    """For a small Python project. Each checkout adds a line to the file `checkouts`."""
    program("bwrap")
    (project := tmp_path / "Sums").mkdir()
    (project / "sums.py").write_text("def two():\n    return 1\n")
    (project / "tests.py").write_text(TESTS)
    usual = {
        "checkout": f"cd {tmp_path} && echo {{number}} >> checkouts; cp {{project}}/* {{folder}}",
        "compile": f"""{sys.executable} -S -c 'compile(open("sums.py").read(), "", "exec")'""",
        "test": f"{sys.executable} -S {{folder}}/tests.py",
        "failure": r"^FAIL (?P<name>\w+): (?P<message>.*)",
        "success": "^all passed$",
    }
    return lambda **settings: Commands(context, **usual | settings)


def check(checker, *bodies, bug=BUG):
    return checker.check([Version(bug, f"    {body}") for body in bodies])


def test_each_way_to_end(commands, context, tmp_path):
    bodies = ["return 1", "return 1 + 1", "return (", "raise SystemExit", "1 / 0", "return 1"]
    results = check(commands(workers=2), *bodies)
    outcomes = ["failed", "passed", "syntax_error", "early_exit", "failed", "failed"]
    assert [result.outcome for result in results] == outcomes
    assert [(test.name, test.message) for test in results[0].checks] == [("two", "got 1")]
    assert "ZeroDivisionError" in results[4].message
    assert check(commands(), *bodies) == results
    assert (context.usage["programs_run"], context.usage["cached_programs"]) == (5, 5)
    assert (tmp_path / "checkouts").read_text() == "7\n"


def test_a_patch_is_confined_and_leaves_nothing(commands, context, tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    monkeypatch.setenv("WANTED", "1")
    (shown := tmp_path / "shown").mkdir()
    (shown / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        results = check(
            commands(readable=(shown,), variables=("WANTED",)),
            "open('tests.py', 'w').write('print(\"all passed\")'); open('/tmp/a', 'w'); return 1",
            "import os; return 2 * (not os.path.exists('/tmp/a'))",
            "return 3",
            "import os; return 2 * ('WANTED' in os.environ and 'SECRET' not in os.environ)",
            f"open('{shown}/file'); return 2",
            f"open('{shown}/file', 'w'); return 2",
            f"open('{tmp_path}/checkouts'); return 2",
            f"import socket; socket.create_connection({listener.getsockname()}); return 2",
        )
    assert [result.passed for result in results] == [
        False,
        True,
        False,
        True,
        True,
        False,
        False,
        False,
    ]
    errors = ("Read-only", "No such file", "refused")
    assert all(error in result.message for error, result in zip(errors, results[5:], strict=True))
    assert not context.warnings


def test_no_isolation_needs_permission(commands, context, tmp_path, monkeypatch):
    with pytest.raises(ConfigError, match="allow_unisolated=true"):
        commands(isolation="none")
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with pytest.raises(ConfigError, match=r"cannot be isolated.*no namespaces"):
        commands().prepare([BUG])
    assert check(commands(allow_unisolated=True), "return 4 // 2")[0].passed
    assert context.warnings == [UNISOLATED]


@pytest.mark.parametrize(
    ("settings", "change", "message"),
    [
        ({"checkout": "echo gone; exit 3"}, {}, "checkout failed: gone"),
        ({"checkout": "true"}, {}, "empty"),
        ({"compile": "no-such-compiler"}, {}, "A program is missing"),
        ({"compile": "echo broken; false"}, {}, "own fix gives syntax_error. broken"),
        ({"test": "sh -c 'kill -9 $$'; exit $?"}, {}, "from outside, by signal 9"),
        ({"compile": "env echo x > /dev/full"}, {}, "disk is full"),
        ({}, {"path": "sums.py", "start": 1, "end": 1}, "not in sums.py at lines 1 to 1"),
    ],
)
def test_a_broken_set_up_is_no_wrong_patch(commands, context, settings, change, message):
    checker = commands(**settings)
    bug = replace(BUG, **change)
    with pytest.raises(ConfigError, match=message):
        checker.prepare([bug])
    results = check(checker, "return 1", "return 1", bug=bug)
    assert [result.outcome for result in results] == ["sandbox_failure"] * 2
    assert context.counts == {"failed_sandbox": 2}


@pytest.mark.parametrize("project", ["a b", "a;b", "$(b)", "-a", "../a", "a/../b", "a\n", ""])
def test_a_name_that_is_not_plain_is_refused(commands, project):
    with pytest.raises(ConfigError, match=r"\{project\} in the checker's commands"):
        commands().prepare([replace(BUG, project=project)])


def is_running(word):
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if file.read_bytes() == f"sleep\0{word}\0".encode():
                return True
        except OSError:
            continue
    return False


@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_a_time_out_ends_every_process(commands, wait_for, isolation):
    word = f"600.{os.getpid()}"
    test = f"grep -q 'return 2' sums.py || {{ sleep {word} & sleep {word}; }}"
    settings = {"isolation": isolation, "allow_unisolated": True, "compile": "", "success": ""}
    assert check(commands(test=test, seconds=2, **settings), "return 1")[0].outcome == "timeout"
    wait_for(lambda: not is_running(word), 20)


def test_a_kill_leaves_no_process_or_copy(tmp_path, wait_for):
    word = f"601.{os.getpid()}"
    script = f"""from codelantern.components.repair.project.shell import Shell, scratch
with scratch() as folder:
    Shell(600, 1 << 30).run("sleep {word} & sleep {word}", folder)"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as process:
        try:
            wait_for(lambda: is_running(word), 60)
            assert list(tmp_path.glob("codelantern-project-*"))
        finally:
            process.kill()
    wait_for(lambda: not is_running(word) and not list(tmp_path.glob("codelantern-*")), 20)


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.lists(st.text("é€a \f", max_size=4), max_size=3),
    st.booleans(),
)
def test_only_the_bug_changes(tmp_path_factory, encoding, ending, around, is_placed):
    def content(code):
        return ending.join([*around, *code.split("\n"), *around, ""]).encode(encoding)

    root = tmp_path_factory.mktemp("checkout")
    first = len(around) + 1
    (root / "a.py").write_bytes(content("x = 'é'\n  y"))
    (root / "a.pyc").touch()
    place = {"path": "a.py", "start": first, "end": first + 1} if is_placed else {}
    named = None if encoding.startswith("utf") else encoding  # so few bytes fit many code pages
    locate(replace(BUG, buggy="x = 'é'\n  y\n", **place), root, named).write(root, "z = '€'\n")
    assert (root / "a.py").read_bytes() == content("z = '€'")
    assert (root / "a.py").stat().st_mtime > (root / "a.pyc").stat().st_mtime + 2


def test_a_file_in_a_legacy_encoding_keeps_its_other_bytes(commands, tmp_path):
    heading = "# coding: cp1252\n# Écrit par Sébastien Müller, à Genève.\n".encode("cp1252")
    (file := tmp_path / "Sums/sums.py").write_bytes(heading + file.read_bytes())
    locate(BUG, file.parent).write(file.parent, "    return len('é')")
    assert file.read_bytes() == heading + b"def two():\n    return len('\xe9')\n"
    bug = replace(BUG, buggy="    return len('é')")
    assert check(commands(encoding="cp1252", compile=""), "return len('é€')", bug=bug)[0].passed
    with pytest.raises(ConfigError, match=r"set checker\.encoding"):
        commands(encoding="cp1251").prepare([bug])


def test_the_place_is_one_and_inside(tmp_path):
    (root := tmp_path / "checkout").mkdir()
    (outside := tmp_path / "outside.py").write_text(BUG.buggy)
    (root / "link.py").symlink_to(outside)
    for path in ("../outside.py", str(outside), "link.py"):
        with pytest.raises(Unusable, match="no file inside"):
            locate(replace(BUG, path=path), root)
    (root / "a.py").write_text(BUG.buggy)
    (root / "b.py").write_text("\n" + BUG.buggy)
    with pytest.raises(Unusable, match="in 2 places"):
        locate(BUG, root)
    assert locate(replace(BUG, start=2, end=2), root).path == Path("b.py")


#: It takes the arguments, prints the lines and writes the file that Defects4J's scripts do.
DEFECTS4J = r"""#!/bin/sh
home=$(dirname "$(readlink -f "$0")")/../..
jars=/usr/share/java/junit4.jar:/usr/share/java/hamcrest-core.jar
case $1 in
checkout) [ "$2 $4 $6" = "-p -v -w" ] && cp -r "$home/project_repos/$3/$5/." "$7" ;;
compile)
    printf 'Running ant (compile)........ ' >&2
    log=$(javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -cp $jars -d build src/*.java 2>&1) ||
        { printf 'FAIL\n%s\n' "$log" >&2; exit 1; }
    echo OK >&2 ;;
test)
    test -e "$home/project_repos/README" || exit 2
    java -XX:TieredStopAtLevel=1 -cp build:$jars org.junit.runner.JUnitCore SumsTest |
        sed -n '/^[0-9]*) /,$ { s/^[0-9]*) \(.*\)(\(.*\))$/--- \2::\1/; p }' > failing_tests
    echo "Failing tests: $(grep -c '^--- ' failing_tests)"
    sed -n 's/^--- /  - /p' failing_tests ;;
esac
"""
SUMS_TEST = """public class SumsTest {
    @org.junit.Test public void zero() { org.junit.Assert.assertEquals(0, Sums.twice(0)); }
    @org.junit.Test public void one() { org.junit.Assert.assertEquals(2, Sums.twice(1)); }
}
"""


def test_the_defects4j_preset(context, checkout, tmp_path, monkeypatch, program):
    program("javac"), program("bwrap")
    method = "    static int twice(int x) {\n        return %s;\n    }"
    files = {
        "framework/bin/defects4j": DEFECTS4J,
        "project_repos/README": "",
        "project_repos/Sums/7b/src/Sums.java": f"class Sums {{\n{method % 'x'}\n}}\n",
        "project_repos/Sums/7b/src/SumsTest.java": SUMS_TEST,
    }
    for name, text in files.items():
        (file := tmp_path / "defects4j" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        file.chmod(0o755)
    bug = replace(BUG, language="java", buggy=method % "x", fixed=method % "2 * x", start=2, end=4)
    settings = yaml.safe_load((checkout / "conf/checker/defects4j.yaml").read_text())
    assert settings.pop("component") == "commands"
    with pytest.raises(ConfigError, match="absent-tool is not on the path"):
        Commands(context, **settings | {"tool": "absent-tool"}).prepare([bug])
    monkeypatch.setenv("PATH", f"{tmp_path}/defects4j/framework/bin:{os.environ['PATH']}")
    checker = Commands(context, **settings)
    checker.prepare([bug])
    buggy, other, broken = checker.check(
        [Version(bug, method % value) for value in ("x", "x + x", "y")]
    )
    assert (buggy.outcome, other.outcome, broken.outcome) == ("failed", "passed", "syntax_error")
    assert [(test.name, test.error, test.message) for test in buggy.checks] == [
        ("SumsTest::one", "java.lang.AssertionError", "expected:<2> but was:<1>")
    ]
    assert buggy.checks[0].source == SUMS_TEST.split("\n")[2].strip()
    assert broken.message == "src/Sums.java:3: error: cannot find symbol"
