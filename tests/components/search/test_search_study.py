"""experiment=search from end to end, on a corpus of a few model-written functions."""

import html
import json
import re
from pathlib import Path

import pytest

import codelantern
from codelantern.components.search.judge import Opinion, parse_reply
from codelantern.store.files import read_json, read_lines, write_text

MERGE = """\
def merge_spans(spans, slack=0):
    merged = []
    for start, end in sorted(spans, key=lambda span: span[0]):
        if end < start:
            raise ValueError("<script>reversed span</script>")
        if merged and start - merged[-1][1] <= slack:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    widest = max(end - start for start, end in merged)
    return merged, widest
"""
HASH = """\
unsigned mix(const unsigned char *data, int size, unsigned seed) {
    unsigned state = seed ^ 0x9e3779b9;
    for (int at = 0; at < size; at++) {
        state = (state << 5) + (state >> 2) + data[at];
        if (state % 7 == 3) state ^= rotate(state, at & 15);
    }
    while (state > 65535) state = (state & 65535) + (state >> 16);
    return state * 31 + size;
}
"""
OWN = """\
def load_settings(path, defaults):
    with open(path, encoding="utf-8") as stream:
        pairs = [line.split("=", 1) for line in stream if "=" in line]
    try:
        found = {key.strip().lower(): json.loads(value) for key, value in pairs}
    except json.JSONDecodeError as error:
        log.warning("Cannot read %s: %s", path, error)
        return dict(defaults)
    return {**defaults, **found}
"""
TAG = "# SPDX-License-Identifier: {}\n"
FILES = {
    "corpus/spans/spans.py": "import os\n\n" + MERGE,
    "corpus/spans/LICENSE": TAG.format("GPL-3.0-only"),
    "corpus/mix/mix.c": HASH,
    "app/.git/HEAD": "",
    "app/src/my copy.py": OWN
    + "\n"
    + MERGE.replace("merged", "out")
    + "\ndef f(x):\n    return x\n",
    "app/src/part.c": "".join(HASH.splitlines(keepends=True)[1:-1]),
    "app/src/Other.java": "class Other {}",
    "app/src/notes.txt": "",
    "own/settings.py": OWN,
}
BARE = ["study.corpus=corpus", "study.control_size=0", "threads=1", "run_dir=run"]
RUN = [*BARE, "data.path=app/src"]
GATE = ["experiment=search", *RUN, "study.gate=true"]


@pytest.fixture(autouse=True)
def files(isolated):
    for name, text in FILES.items():
        write_text(Path(name), text)


def flagged(folder="run"):
    return {
        record["query"]: record
        for record in read_lines(Path(folder, "records.jsonl"))
        if record["flagged"]
    }


def test_copies_are_traced_to_their_sources_and_licences():
    words = [*RUN, "study.control_size=6", "study.controls=own", "study.deny=GPL-*"]
    result = codelantern.run("search", words)
    copy = flagged()["my copy.py"]
    part = flagged()["part.c"]
    assert (copy["match"], copy["query_lines"], copy["match_lines"]) == (
        "spans/spans.py",
        [11, 21],
        [3, 13],
    )
    assert (copy["clone_type"], copy["license"], copy["verdict"]) == (2, "GPL-3.0-only", "denied")
    assert copy["license_evidence"][0]["path"] == "spans/LICENSE"
    assert (part["match"], part["license"], part["verdict"]) == ("mix/mix.c", None, "unknown")
    scores = [record["score"] for record in result.records]
    assert scores == sorted(scores, reverse=True)
    assert len({record["id"] for record in result.records}) == len(scores)
    expected = {"queries": 3, "flagged_queries": 2, "violations": 1, "unknown_licenses": 1}
    expected |= {"planted_recall": 1, "unrelated_flagged_rate": 0}
    expected |= {f"skipped_{reason}": 1 for reason in ("too_short", "other_language")}
    expected |= {"skipped_language_not_in_corpus": 1}
    assert {name: result.metrics[name] for name in expected} == expected
    assert result.metrics["flagged_rate_low"] < 0.1 < 0.9 < result.metrics["flagged_rate_high"]
    assert not result.gate_failure

    page = result.report.read_text()
    marked = re.findall(r'<mark data-line="(\d+)">(.*?)</mark>', page)
    marked = [(int(number), html.unescape(text)) for number, text in marked]
    assert (12, "    out = []") in marked and (4, "    merged = []") in marked
    assert "false flags is unknown for c." in page
    assert "<script>" not in page and "&lt;script&gt;" in page

    [run] = read_json(Path("run/results.sarif"))["runs"]
    results = {alert["level"]: alert for alert in run["results"]}
    assert sorted(results) == ["error", "warning"]
    error = results["error"]
    assert error["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/my%20copy.py", "uriBaseId": "SRCROOT"},
        "region": {"startLine": 11, "endLine": 21},
    }
    assert run["originalUriBaseIds"]["SRCROOT"]["uri"] == Path("app").absolute().as_uri() + "/"
    assert run["tool"]["driver"]["rules"][error["ruleIndex"]]["id"] == error["ruleId"]
    assert "spans/spans.py:3-13" in error["message"]["text"]


def test_the_gate_follows_changes_to_the_licences_and_the_corpus(cli):
    command = [*GATE, "study.deny=[GPL-*]"]
    for finished in (False, True):
        status, output = cli(*command)
        assert (status, "finished earlier" in output) == (3, finished)
        assert "my copy.py:11-21 from spans/spans.py:3-13, under GPL-3.0-only" in output
    write_text(Path("corpus/spans/LICENSE"), TAG.format("MIT"))
    assert cli(*command)[0] == 0
    write_text(Path("corpus/mix/package.json"), '{"license": "GPL-2.0+"}')
    assert cli(*command)[0] == 3
    Path("corpus/mix/mix.c").unlink()
    assert cli(*command)[0] == 0


@pytest.mark.parametrize("ending", [b"\0", b"#" * (17 << 20)], ids=["binary", "too_large"])
def test_the_gate_does_not_pass_a_file_that_it_could_not_read(cli, ending):
    write_text(Path("corpus/spans/LICENSE"), TAG.format("MIT"))
    command = [*GATE, "study.deny=[GPL-*]"]
    assert cli(*command)[0] == 0
    Path("app/src/hidden.py").write_bytes(MERGE.encode() + ending)
    status, output = cli(*command, "run_dir=unread")
    assert status == 3 and "1 source file in data.path could not be read" in output
    assert "hidden.py" in Path("unread/run.log").read_text()
    assert cli(*command, "study.accept_unread=true", "run_dir=accepted")[0] == 0


def test_a_twin_under_a_denied_licence_counts_unless_only_the_closest_does(cli):
    write_text(Path("corpus/free.py"), TAG.format("MIT") + MERGE.replace("merged", "out"))
    assert cli(*GATE, "study.allow=MIT")[0] == 3
    copy = flagged()["my copy.py"]
    assert (copy["match"], copy["license"], copy["verdict"]) == ("free.py", "MIT", "denied")
    assert [twin["license"] for twin in copy["twins"]] == ["GPL-3.0-only"]
    assert cli(*GATE, "study.allow=MIT", "study.sources=closest", "run_dir=other")[0] == 0


def test_a_lone_file_against_a_lone_file():
    words = ["study.corpus=corpus/spans/spans.py", "data.path=corpus/spans", "study.unit=file"]
    result = codelantern.run("search", [*BARE, *words])
    [record] = result.records
    assert (record["match"], record["match_lines"], record["clone_type"]) == (
        "spans.py",
        [1, 13],
        1,
    )
    assert record["license"] is None
    assert "match themselves" in result.report.read_text()


def test_without_queries_it_makes_its_own():
    result = codelantern.run("search", [*BARE, "study.control_size=3", "study.controls=own"])
    assert (result.metrics["queries"], result.metrics["flagged_queries"]) == (3, 2)
    assert sorted(record["truth"] for record in flagged().values()) == ["type1", "type2"]
    for name, record in flagged().items():
        assert Path("run/queries", name).read_text() not in FILES[f"corpus/{record['match']}"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["study.corpus=app/.git"], "has no source file"),
        (["study.corpus=app/src/Other.java"], "skipped_language_not_in_corpus: 2"),
        (["study.min_tokens=5000"], "skipped_too_short"),
        (["study.gate=true"], "no policy to enforce"),
        (["study.gate=true", "study.deny=MIT", "data.path=null"], "needs data.path"),
        (["study.judge_flags=true"], "needs a judge"),
        (["study.controls=app/.git", "study.control_size=1"], "study.controls="),
    ],
)
def test_nothing_to_search_is_a_bad_input(cli, words, message):
    status, output = cli("experiment=search", *RUN, *words)
    assert status == 2 and message in " ".join(output.split())


def judged(server):
    return [
        *("experiment=search_judge", "model@judge=openai", "judge.name=m", "judge.revision=1"),
        *(f"judge.base_url={server.url}", "judge.route=chat", *RUN),
    ]


def test_a_judge_can_flag_more_and_its_faults_are_counted_apart(cli, scripted):
    write_text(Path("app/src/my copy.py"), OWN + "\n" + MERGE)
    write_text(
        Path("corpus/spans/more.py"), MERGE.replace("sorted(spans", "load_settings(log(open")
    )
    replies = {"def load_settings": "Clone: yes\nType: 4\nReason: Both <b>load</b>."}
    replies |= {"def merge_spans": "Clone: no", "state": (400, {"error": {"message": "No."}})}

    def script(body):
        query = body["messages"][-1]["content"].partition("Code B")[0]
        return next((reply for sign, reply in replies.items() if sign in query), "Hello.")

    server = scripted(script=script)
    command = [*judged(server), "study.judge_flags=true", "study.gate=true", "study.deny=GPL-*"]
    assert "3 calls to make" in cli("check", *command)[1] and not server.bodies
    status, output = cli(*command)
    assert status == 1 and "undecided" in output

    replies["state"] = "It is hard to say."
    assert cli(*command)[0] == 3
    records = {record["query_name"]: record for record in read_lines(Path("run/records.jsonl"))}
    assert all(record["flagged"] for record in records.values())
    assert records["load_settings"]["clone_type"] == 4
    assert records["load_settings"]["judge"]["label"] == "model-labelled"
    assert records["merge_spans"]["judge"]["clone"] is False
    metrics = read_json(Path("run/metrics.json"))
    names = ("answered", "unparseable", "failed", "clone_rate")
    assert [metrics[f"judge_{name}"] for name in names] == [2, 1, 0, 0.5]
    assert "Both &lt;b&gt;load" in Path("run/report.html").read_text()


def test_a_judge_that_always_says_yes_is_exposed_by_its_controls(cli, scripted):
    server = scripted("Yes.")
    status, output = cli(*judged(server), "study.control_size=2", "study.controls=own")
    assert status == 0 and "do not show that the judge tells copies" in output
    metrics = read_json(Path("run/metrics.json"))
    assert metrics["judge_planted_rate"] == metrics["judge_unrelated_rate"] == 1
    assert metrics["flagged_queries"] == 2


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("**Clone:** Yes\n**Type:** Type-3\n**Reason:** One line.", (True, 3, "One line.")),
        (json.dumps({"clone": False, "type": 2, "reason": "No."}), (False, None, "No.")),
        ("<think>Clone: no</think>Clone: yes\nReason: Same.", (True, None, "Same.")),
        ("No, they differ.", (False, None, "No, they differ.")),
        ("Clone: yes or no", None),
        ("Clone: yes\nClone: no", None),
        ("<think>\nClone: yes", None),
        ("No line differs.", None),
        ("", None),
    ],
)
def test_a_reply_is_read_or_called_unparseable(reply, expected):
    unread = Opinion("unparseable", reason=reply)
    assert parse_reply(reply) == (Opinion("answered", *expected) if expected else unread)


def test_shards_divide_the_judges_calls(cli, scripted, monkeypatch):
    monkeypatch.setattr("codelantern.components.models.calls.CHUNK", 1)
    server = scripted("Clone: no")
    words = [*judged(server), "study.control_size=2", "study.controls=own"]
    words.remove("run_dir=run")
    calls = []
    for split in (["shards=2", "shard=0"], ["shards=2", "shard=1"], []):
        assert cli(*words, *split)[0] == 0
        calls.append(len(server.bodies))
    # Two candidates and three controls, of which the first shard takes every other one.
    assert calls == [3, 5, 5]


def test_a_damaged_index_does_not_let_a_copy_pass_the_gate(cli, damages):
    command = [*GATE, "study.deny=GPL-*"]
    assert cli(*command, "cache_dir=cache")[0] == 3
    for number, damage in enumerate(damages[:3]):
        for name in ("units.db", "index.json"):
            damage(*Path("cache").glob(f"*/search-index/*/{name}"))
        assert cli(*command, "cache_dir=cache", f"run_dir=run{number}")[0] == 3


def test_the_corpus_is_read_in_the_encoding_that_is_given_and_named_if_the_index_is_reused(cli):
    source = MERGE.replace("reversed span", "обратный отрезок")
    Path("corpus/spans/spans.py").write_bytes(source.encode("cp1251"))
    Path("app/src/my copy.py").write_bytes(source.encode("cp1251"))
    for number, encoding in enumerate(["latin-1", "cp1251", "cp1251"]):
        assert (
            cli("experiment=search", *RUN, f"data.encoding={encoding}", f"run_dir={number}x")[0]
            == 0
        )
        page = Path(f"{number}x/report.html").read_text()
        assert page.count("обратный отрезок") == (2 if encoding == "cp1251" else 0)
        assert "corpus/spans/spans.py" in Path(f"{number}x/encodings.tsv").read_text()
