"""`experiment=transform` on trees as people have them, and the diffs of its report."""

import json
import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import codelantern
from codelantern.components.code.transform.pipeline import OPERATORS
from codelantern.components.code.transform.source import Edit, Source
from codelantern.components.data.source import normalise
from codelantern.components.repair.diffs import MAX_CHARS, MAX_LINES, diff
from codelantern.components.repair.transform.file_format import FileFormat

PYTHON = """def f(xs):
    # café <script>
    total = 0
    for x in xs:
        if x > 2:
            total += x
    return total
"""
JAVA = """class A {
    int f(int k) {
        switch (k) { case 1: return 2; default: return 3; }
    }
}
"""
SECRET = "TOKEN=hunter2\n"
PLUGIN = """
from codelantern import register
from codelantern.components.code.transform.source import APPLIED, Edit

@register("operator", "peers")
class Peers:
    "Ends a file with the lengths of its peers that are named b."

    def rewrite(self, source, tally):
        tally[APPLIED] += 1
        end = len(source.data)
        return source.edited([Edit(end, end, (f"# {[len(text) for text in source.peers('b')]}",))])

@register("operator", "banner")
class Banner:
    "Ends a file with a word."

    def __init__(self, word: str = "banner"):
        self.word = word

    def rewrite(self, source, tally):
        tally[APPLIED] += 1
        end = len(source.data)
        return source.edited([Edit(end, end, (f"# {self.word}\\n",))])
"""
#: A language in one file. Its transformations rename parameters, and do nothing else.
LANGUAGE_PLUGIN = """
from pathlib import Path

from codelantern import register
from codelantern.components.code.fragments import parse_source
from codelantern.components.code.languages import languages, read_language
from codelantern.components.code.transform.names import camel_case
from codelantern.components.code.transform.source import Span, Variable


@register("language", "toy")
def toy():
    "A dialect of JavaScript."
    return read_language(Path("toy.scm").absolute(), __name__)


class Transformations:
    RESERVED = frozenset({"function", "return"})
    SUFFIXES = (".toy",)
    REWRITES = {}
    join_words = staticmethod(camel_case)

    def parses(self, text):
        return not parse_source(text, languages()["toy"]).has_error

    def find_variables(self, source, tally):
        parsed = parse_source(source.text, languages()["toy"])
        names = [node for node in parsed.nodes() if node.type == "identifier"]
        return [
            Variable(
                parsed.text(name),
                "",
                Span(0, len(source.data)),
                tuple(Span(*use.byte_range) for use in names if use.text == name.text),
            )
            for name in names
            if name.parent.type == "formal_parameters"
        ]

    def normal_form(self, text):
        return None


transform = Transformations()
"""


def tree(files):
    for name, content in files.items():
        (path := Path("in", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def transform(*overrides):
    result = codelantern.run("transform", ["data.path=in", "run_dir=run", *overrides])
    return result, result.run_dir / "transformed"


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*"))


def left_out(result):
    """Return the reason for each name that is not copied, and check that no secret is."""
    files = [path for path in result.run_dir.rglob("*") if path.is_file()]
    assert not [path for path in files if b"hunter2" in path.read_bytes()]
    lines = (result.run_dir / "left_out.tsv").read_text().splitlines()
    return {name: reason for reason, name in (line.split("\t") for line in lines)}


@pytest.fixture
def git(program, monkeypatch):
    """Return a function that runs Git in the input folder, without the machine's own settings."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(Path("gitconfig").absolute()))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path("settings").absolute()))
    Path("gitconfig").write_text("[user]\nname = A\nemail = a@example.org\n")
    Path("in").mkdir()
    return lambda *words: subprocess.run([program("git"), *words], cwd="in", check=True)


def test_a_folder_that_is_no_repository_keeps_its_secrets():
    reasons = {".env": "hidden", "app/.env.local": "hidden", "app/local.yaml": "ignored"}
    reasons |= dict.fromkeys(["prod.env", "tls/server.PEM", "credentials.json"], "secret")
    tree(dict.fromkeys([*reasons, ".aws/config"], SECRET))
    tree({"deploy": f"-----BEGIN OPENSSH PRIVATE KEY-----\n{SECRET}", "app/secrets.py": PYTHON})
    tree({"app/.gitignore": "*.yaml\n!public.yaml\n", "app/public.yaml": "", "local.yaml": ""})
    result, out = transform()
    assert left_out(result) == reasons | {".aws": "hidden", "deploy": "secret"}
    assert listing(out / "app") == [".gitignore", "public.yaml", "secrets.py"]
    assert (out / "local.yaml").exists()
    assert [result.metrics[f"skipped_{why}"] for why in ("hidden", "ignored", "secret")] == [
        3,
        1,
        4,
    ]
    assert "The new tree lacks 8 paths: .aws" in result.report.read_text()


def test_a_repository_is_copied_as_git_sees_it(git):
    tracked = {"gen/kept.py": PYTHON, ".github/ci.yml": "", "tests/cert.pem": "", "a.py": PYTHON}
    tree(tracked | {".env": SECRET, ".gitignore": ".env\ngen/\n*.log\n", ".tools/hook.py": PYTHON})
    git("init", "-q")
    git("add", "-f", ".")
    Path("in/.git/info").mkdir(exist_ok=True)
    tree({".git/info/exclude": "mine.txt\n", "../settings/git/ignore": "*.bak\n", "new.txt": ""})
    ignored = ["gen/local.py", "tests/run.log", "mine.txt", "a.bak"]
    tree(dict.fromkeys([*ignored, ".github/token"], SECRET))
    result, out = transform()
    expected = dict.fromkeys(ignored, "ignored") | {".env": "secret", ".github/token": "hidden"}
    assert left_out(result) == expected
    assert all((out / name).exists() for name in [*tracked, "new.txt"])
    assert (out / "gen/kept.py").read_text() != PYTHON == (out / ".tools/hook.py").read_text()


def test_the_rules_of_a_repository_reach_a_folder_inside_it_and_a_worktree(git):
    tree({".gitignore": "*.ini\n/vendor/\n", "src/a.py": PYTHON})
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Start")
    git("worktree", "add", "-q", "../linked")
    tree({".git/info/exclude": "mine.txt\n", "vendor/lib/a.py": PYTHON, "vendor/lib/.env": SECRET})
    for top in ("", "../linked/"):
        tree({f"{top}src/local.ini": SECRET, f"{top}src/mine.txt": SECRET})
    for number, path in enumerate(["in/src", "linked/src"]):
        result, _ = transform(f"data.path={path}", f"run_dir=run{number}")
        assert left_out(result) == {"local.ini": "ignored", "mine.txt": "ignored"}
    result, out = transform("data.path=in/vendor/lib")
    assert listing(out) == ["a.py"] and left_out(result) == {".env": "hidden"}


def test_without_git_nothing_counts_as_tracked(git, monkeypatch):
    tree({".gitignore": "kept.txt\n", "kept.txt": "", "a.py": PYTHON})
    git("init", "-q")
    git("add", "-f", ".")
    tree({".git/info/exclude": "mine.txt\n", "mine.txt": SECRET})
    monkeypatch.setenv("PATH", "")
    assert left_out(transform()[0]) == {"kept.txt": "ignored", "mine.txt": "ignored"}


def test_the_same_tree_comes_out_with_only_its_own_sources_changed():
    copied = {
        "README.md": "hello\r\n",
        ".gitignore": "built/\n",
        "pkg/a.pyi": "def f(xs): ...\n",
        "broken.py": "def f(:\n",
        "damaged.py": b"\xef\xbb\xbf# \xff\n" + PYTHON.encode(),
        "binary.java": b"\xca\xfe\0\0\0\1",
    }
    tree(copied | {"pkg/a.py": PYTHON, "src/A.java": JAVA, "pkg/__init__.py": ""})
    Path("in/empty").mkdir()
    Path("in/pkg/a.py").chmod(0o555)
    expected = listing("in")
    tree({".git/HEAD": "", "env/pyvenv.cfg": "", "env/lib.py": PYTHON, "__pycache__/a.pyc": ""})
    tree({".tools/hook.py": PYTHON, "built/version.py": PYTHON})
    result, out = transform()

    assert listing(out) == expected
    assert all((out / name).read_bytes() == Path("in", name).read_bytes() for name in copied)
    assert (out / "pkg/a.py").stat().st_mode & 0o777 == 0o555
    assert runpy.run_path(str(out / "pkg/a.py"))["f"]([1, 3, 4]) == 7
    assert "switch" not in (out / "src/A.java").read_text()
    metrics = result.metrics
    records = {record["id"]: record for record in result.records}
    assert [name for name, record in records.items() if record["changed"]] == [
        "pkg/a.py",
        "src/A.java",
    ]
    assert {name[8:]: count for name, count in metrics.items() if name.startswith("skipped_")} == {
        "other_language": 3,
        **dict.fromkeys(["hidden", "ignored", "binary"], 1),
        "syntax_error": 2,
        "environment": 1,
    }
    for name in OPERATORS:
        applied = sum(record[f"applied_{name}"] for record in records.values())
        left = sum(count for key, count in metrics.items() if key.startswith(f"left_{name}_"))
        assert metrics[f"applied_{name}"] == applied > 0
        assert metrics[f"share_{name}"] == applied / (applied + left)
    page = result.report.read_text()
    assert "<del>-     total = 0</del>" in page and "&lt;script&gt;" in page
    assert "<script" not in page and "3 source files could not" in page


def test_a_file_keeps_its_encoding_mark_and_line_ends():
    text = "# coding: latin-1\n" + PYTHON
    forms = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n")]
    forms += [("latin-1", "\r"), ("utf-32", "\n")]
    tree({f"{codec}.py": text.replace("\n", end).encode(codec) for codec, end in forms})
    _, out = transform("transform.operators=[boolean]")
    expected = (out / "utf-8.py").read_text()
    assert "not" in expected
    for encoding, end in forms:
        assert (out / f"{encoding}.py").read_bytes() == expected.replace("\n", end).encode(encoding)


def test_a_big_endian_mark_stays_and_other_encodings_are_named():
    text = PYTHON.replace("café", "Подсчитывает сумму больших чисел в этом списке")
    tree({"wide.py": f"\ufeff{text}".encode("utf-16-be"), "old.py": text.encode("cp1251")})
    tree({"plain.py": text})
    result, out = transform("transform.operators=[boolean]")
    expected = (out / "plain.py").read_text()
    assert expected != text and (out / "old.py").read_bytes() == expected.encode("cp1251")
    assert (out / "wide.py").read_bytes() == f"\ufeff{expected}".encode("utf-16-be")
    assert "old.py as cp1251" in result.report.read_text()


def test_a_guess_that_decides_what_is_code_changes_nothing_until_the_encoding_is_given():
    # The second byte of this character is that of a backslash.
    text = 'def f(xs):\n    total = len(xs)\n    return "表", total, "#"\n'
    tree({"a.py": text.encode("shift_jis"), "b.py": PYTHON.replace("é", "e")})
    result, out = transform("transform.operators=[rename]")
    assert (out / "a.py").read_bytes() == text.encode("shift_jis")
    assert result.metrics["changed_files"] == 1 and "set data.encoding" in result.report.read_text()
    _, out = transform("transform.operators=[rename]", "data.encoding=shift_jis", "run_dir=given")
    renamed = (out / "a.py").read_text("shift_jis")
    namespace = {}
    exec(renamed, namespace)
    assert "total" not in renamed and namespace["f"]([7]) == ("表", 1, "#")


@given(
    st.binary(max_size=12),
    st.sampled_from(
        ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp932", "big5", "gb18030", "utf-7"]
    ),
)
def test_any_encoding_gives_the_same_bytes_back_or_is_refused(data, encoding):
    try:
        file_format = FileFormat.of(data, encoding)
    except UnicodeError:
        return
    text = normalise(data.decode(file_format.codec))
    if "\ufffd" not in text:
        assert file_format.encode(Source(text=text, language="python")) == data


@given(st.lists(st.tuples(st.sampled_from(["", " ", "é"]), st.sampled_from(["\n", "\r\n"]))))
def test_mixed_line_ends_stay_as_they_are(lines):
    text = "a\r\n" + "".join(line + end for line, end in lines)
    source = Source(text=text.replace("\r\n", "\n"), language="python")
    file_format = FileFormat.of(text.encode(), "utf-8")
    assert file_format.encode(source) == text.encode()
    edited = source.edited([Edit(1, 1, ("\nnew",))])
    assert file_format.encode(edited) == ("a\r\nnew" + text[1:]).encode()


def test_links_point_into_the_copy_and_nothing_is_written_through_one():
    tree({"pkg/a.py": PYTHON, "../outside/b.py": PYTHON, "../outside/keys.txt": SECRET})
    Path("in/notes.txt").symlink_to("../outside/keys.txt")
    links = {"same.py": Path("in/pkg/a.py").absolute(), "pkg/up": "..", "loop": "loop"}
    for name, target in (links | {"gone": "nowhere", "lib": "../outside", "top": ".."}).items():
        Path("in", name).symlink_to(target)
    result, out = transform()
    assert [str((out / link).readlink()) for link in links] == ["pkg/a.py", "..", "loop"]
    assert result.metrics["skipped_link"] == 4 and not (out / "lib").is_symlink()
    assert left_out(result) == dict.fromkeys(["lib/keys.txt", "notes.txt", "top"], "outside")
    assert listing(out / "lib") == ["b.py"] and not (out / "notes.txt").is_symlink()
    assert (out / "lib/b.py").read_text() != PYTHON
    assert Path("outside/b.py").read_text() == Path("in/pkg/a.py").read_text() == PYTHON


def test_a_run_inside_its_input_is_not_copied_and_follows_any_change():
    tree({"a.py": PYTHON, "old.txt": ""})
    inside = ["run_dir=in/outputs/run", "cache_dir=in/cache"]
    _, out = transform(*inside)
    written = out.stat().st_mtime_ns
    assert listing(out) == ["a.py", "old.txt"]
    assert transform(*inside)[1].stat().st_mtime_ns == written
    Path("in/old.txt").rename("in/new.txt")
    assert listing(transform(*inside)[1]) == ["a.py", "new.txt"]


def test_a_file_with_a_huge_literal_is_copied_and_counted():
    data = f"{PYTHON}DATA = [{'1, ' * 300_000}]\n"
    tree({"a.py": PYTHON, "data.py": data})
    result, out = transform()
    assert (result.metrics["changed_files"], result.metrics["skipped_too_many_tokens"]) == (1, 1)
    assert (out / "data.py").read_bytes() == data.encode()


def test_one_file_and_one_operator():
    tree({"a.py": PYTHON})
    result, out = transform("data.path=in/a.py", "transform.operators=[loop]")
    assert listing(out) == ["a.py"] and "total" in (out / "a.py").read_text()
    assert [result.metrics[f"applied_{operator}"] for operator in OPERATORS] == [0, 1, 0, 0, 0]
    assert result.metrics["share_rename"] is None


def test_the_default_is_the_same_in_another_process(launch):
    other = launch("experiment=transform", "run_dir=other", PYTHONHASHSEED="7")
    result = codelantern.run("transform", ["run_dir=run"])
    assert other.wait() == 0 and result.metrics["changed_files"] == result.metrics["files"] > 1
    for file in (result.run_dir / "transformed").iterdir():
        assert file.read_bytes() == Path("other/transformed", file.name).read_bytes()
        compile(file.read_bytes(), file.name, "exec")


def test_a_plugin_adds_an_operator_which_sees_the_peers(cli):
    tree({"a.py": "", "b.py": "x = 1\n", "deep/b.py": "y = 100\n", "b.java": "", "b.txt": ""})
    Path("peers_operator.py").write_text(PLUGIN)
    words = ["operator@extra=peers", "transform.operators=[]", "data.path=in", "run_dir=run"]
    assert cli("--plugin", "peers_operator.py", "experiment=transform", *words)[0] == 0
    assert Path("run/transformed/a.py").read_text() == "# [6, 8]"
    assert Path("run/transformed/b.py").read_text().endswith("# [8]")


def test_operators_are_added_replaced_and_dropped(cli):
    tree({"a.py": PYTHON})
    Path("more_operators.py").write_text(PLUGIN)
    words = ["operator@second=banner", "+second.word=two", "operator@first=banner"]
    words += ["operator@dead_code=banner", "+dead_code.word=dead", "operator@boolean=null"]
    options = ["--plugin", "more_operators.py", "experiment=transform", "data.path=in"]
    status, printed = cli(*options, "run_dir=run", *words)
    assert status == 0, printed
    text = Path("run/transformed/a.py").read_text()
    assert text.endswith("# dead\n# banner\n# two\n") and "while" in text and "not (" not in text
    metrics = json.loads(Path("run/metrics.json").read_text())
    assert metrics["applied_first"] == metrics["applied_second"] == 1


def test_a_plugins_language_brings_its_own_transformations(cli):
    tree({"a.toy": "function twice(number) { return number + number; }\n"})
    Path("toy.scm").write_text("; grammar: tree_sitter_javascript\n; suffixes: .toy\n")
    Path("toy_language.py").write_text(LANGUAGE_PLUGIN)
    words = ["experiment=transform", "data.path=in", "run_dir=run"]
    status, printed = cli("--plugin", "toy_language.py", *words)
    assert status == 0, printed
    renamed = Path("run/transformed/a.toy").read_text()
    assert re.fullmatch(r"function twice\((?!number)([a-zA-Z]+)\) { return \1 \+ \1; }\n", renamed)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("data.path=in/docs", "has no .java or .py file"),
        ("data.path=in/go", "There are no transformations for go."),
        ("data.encoding=ascii", "has bytes that are not ascii"),
        ("data.path=in/pipe", "cannot be read"),
        ("data.max_megabytes=1", "raise data.max_megabytes"),
        ("transform.operators=[loops]", "transform.operators"),
    ],
)
def test_bad_input_is_refused(cli, override, message):
    tree({"a.py": PYTHON, "docs/large.txt": b"x" * 1_000_001, "go/main.go": ""})
    os.mkfifo("in/pipe")
    status, printed = cli("experiment=transform", "data.path=in", override)
    assert status == 2 and message in printed


@given(st.lists(st.sampled_from("abc"), max_size=30), st.lists(st.sampled_from("abc"), max_size=30))
def test_a_diff_turns_the_old_lines_into_the_new(old, new):
    rebuilt = []
    at = 0
    for sign, text in diff("\n".join(old), "\n".join(new)).lines:
        if sign == "@":
            rebuilt = rebuilt + old[at : int(text[5:]) - 1]
            at = int(text[5:]) - 1
            continue
        assert sign == "+" or old[at] == text
        rebuilt += [text] if sign != "-" else []
        at += sign != "+"
    assert rebuilt + old[at:] == new


def test_a_diff_is_bounded():
    shown = diff("", ("x" * 999 + "\n") * 300)
    assert len(shown.lines) == MAX_LINES and len(shown.lines[0][1]) == MAX_CHARS + 1
    assert shown.note == "100 more lines are not shown."
