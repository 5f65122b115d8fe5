"""`audit_repo` on a real small model whose members are known."""

import json
import os
import shutil
import subprocess
from contextlib import nullcontext
from pathlib import Path

import pytest

import codelantern
from codelantern.components.audit.repo.copies import CopyIndex, fingerprint
from codelantern.components.models.backend import Completion, Failure
from codelantern.components.models.hf.backend import HuggingFace

ALPHA = "study.alpha=0.1"


@pytest.fixture(scope="module")
def world(tmp_path_factory, repositories, small_audit, hurry):
    """The model, and folders of what it has and has not seen, with one of each set aside."""
    root = tmp_path_factory.mktemp("world")
    overrides = [f"run_dir={root / 'run'}", f"cache_dir={root / 'cache'}", "study.exposure=40"]
    with hurry():
        result = codelantern.run("audit", [*small_audit, *overrides, "study.repositories=11"])
    for side, aside in (("members", "seen"), ("non_members", "unseen")):
        shutil.copytree(result.run_dir / "code" / side, root / side)
        min((root / side).iterdir()).rename(root / aside)
    return root


@pytest.fixture
def keys(world):
    model = [f"model.name={world / 'run/model'}", "model.dtype=float32", "study.max_tokens=12"]
    return ["experiment=audit_repo", *model, "threads=1", "classifier=svm", ALPHA]


@pytest.fixture
def audit(world, keys, hurry):
    def run(suspect, *more, controls=world / "non_members", in_full=False):
        paths = [f"data.path={world / suspect}", f"study.controls={controls or 'null'}"]
        with nullcontext() if in_full else hurry():
            return codelantern.run("audit_repo", [*keys[1:], *paths, *more])

    return run


def state(result):
    return json.loads((result.run_dir / "run.json").read_text())


def test_a_seen_repository_is_found_and_an_unseen_one_is_not(audit):
    seen = audit("seen", in_full=True)
    unseen = audit("unseen")
    assert seen.metrics["p_value"] == seen.metrics["smallest_p_value"] == 1 / 11
    assert seen.metrics["flagged_files"] == 2
    assert unseen.metrics["p_value"] > 0.1 and unseen.metrics["flagged_files"] == 0
    assert "There is evidence" in state(seen)["answer"][0]
    assert "does not prove absence" in unseen.report.read_text()
    for name in ("hit_share", "loss", "zlib", "min_k", "min_k_plus", "masked"):
        assert seen.metrics[f"p_value_{name}"] == 1 / 11, name
    # The controls' answers were paid for once.
    assert state(unseen)["usage"]["model_calls"] <= 12 < state(seen)["usage"]["model_calls"]


def test_every_file_is_ranked_though_few_are_drawn(audit, world, tmp_path):
    for part in ("unseen", "seen"):
        shutil.copytree(world / part, tmp_path / "mixed" / part)
    records = [
        record for record in audit(tmp_path / "mixed", "study.files=2").records if record["rank"]
    ]
    assert [record["path"].split("/")[0] for record in records] == [
        "seen",
        "seen",
        "unseen",
        "unseen",
    ]
    assert [record["flagged"] for record in records] == [True, True, False, False]
    assert sum(record["drawn"] for record in records) == 2


def test_a_huge_literal_is_not_put_to_the_model(audit, world, tmp_path):
    suspect = shutil.copytree(world / "seen", tmp_path / "suspect")
    (suspect / "blob.py").write_text(f"'{'ab ' * 10_000}'")
    metrics = audit(suspect, controls=None).metrics
    assert (metrics["files"], metrics["skipped_huge_element"]) == (2, 1)


def test_without_enough_controls_there_is_no_verdict(audit):
    bare = audit("seen", controls=None)
    few = audit("seen", "study.alpha=0.05")
    assert bare.metrics["p_value"] is bare.metrics["flagged_files"] is None
    assert bare.metrics["hit_share"] > 0.5 and bare.records[0]["elements"]
    assert "No verdict" in state(bare)["answer"][0] and "study.cutoff" in state(bare)["answer"][0]
    assert "No verdict" in state(few)["answer"][0] and few.metrics["flagged_files"] is None
    assert "0.0909" in state(few)["warnings"][0] and "19 or more" in state(few)["warnings"][0]


def test_with_most_replies_used_up_there_is_no_verdict(audit, monkeypatch, tmp_path):
    def stream(self, work):
        for index in range(len(work)):
            is_cut = index % 4 > 0
            yield index, Completion("", "length" if is_cut else "stop", 1, 1, used_up=is_cut)

    monkeypatch.setattr(HuggingFace, "stream", stream)
    result = audit("seen", "study.likelihoods=false", f"cache_dir={tmp_path}/cache")
    assert result.metrics["p_value"] is result.metrics["flagged_files"] is None
    assert "No verdict: most gaps got no answer" in state(result)["answer"][0]


def test_copies_and_other_languages_are_no_controls(audit, world, tmp_path):
    controls = shutil.copytree(world / "non_members", tmp_path / "controls")
    shutil.copytree(world / "seen", controls / "vendored")
    shutil.copytree(min((world / "non_members").iterdir()), controls / "zz_fork")
    (controls / "Other.java").write_text("class Other { int size; }")
    metrics = audit("seen", controls=controls).metrics
    assert (metrics["control_repositories"], metrics["p_value"]) == (10, 1 / 11)
    reasons = ("copy_of_suspect", "duplicate_file", "other_language")
    assert [metrics[f"skipped_{reason}"] for reason in reasons] == [2, 2, 1]


def test_a_file_that_controls_hold_too_does_not_convict(audit, world, tmp_path):
    controls = shutil.copytree(world / "non_members", tmp_path / "controls")
    suspect = shutil.copytree(world / "unseen", tmp_path / "suspect")
    for repository in (suspect, *controls.iterdir()):
        shutil.copytree(world / "seen", repository / "vendored")
    result = audit(suspect, controls=controls)
    assert result.metrics["p_value"] == audit("unseen").metrics["p_value"] > 0.1
    assert [(record["flagged"], record["drawn"]) for record in result.records[:2]] == [
        (True, False)
    ] * 2


def test_lone_files_as_controls_get_a_warning(audit, world, tmp_path):
    (flat := tmp_path / "flat").mkdir()
    for file in (world / "non_members").rglob("*.py"):
        shutil.copy(file, flat)
    assert any(
        "lone files" in warning for warning in state(audit("seen", controls=flat))["warnings"]
    )


def test_a_file_whose_scoring_failed_is_not_compared(audit, world, monkeypatch):
    lost = min((world / "seen").iterdir()).read_text()
    real = HuggingFace.stream

    def flaky(self, work):
        for index, result in real(self, work):
            yield index, Failure("down") if getattr(work[index], "text", None) == lost else result

    monkeypatch.setattr(HuggingFace, "stream", flaky)
    metrics = audit("seen").metrics
    assert (metrics["files"], metrics["skipped_no_scores"], metrics["failed_model_call"]) == (
        1,
        1,
        2,
    )


def test_a_score_that_cannot_be_had_is_refused_by_check(cli, keys, world):
    for words in (["study.score=reference"], ["study.score=loss", "study.likelihoods=false"]):
        status, output = cli("check", *keys, f"data.path={world / 'seen'}", *words)
        assert status == 2 and "needs" in output


def test_an_edited_copy_is_found_but_a_shared_header_is_no_copy():
    header = "".join(f"# line {n} of the licence\n" for n in range(12))
    body = [f"value_{n} = compute({n})\n" for n in range(60)]
    originals = CopyIndex()
    for text in (header + "".join(body), header + "import os\n"):
        originals.add(fingerprint(text)[0])
    edited = "".join(
        f"\t{line}" if n % 8 else f"other_{n} = changed()\n" for n, line in enumerate(body)
    )
    assert len(originals.copied_by(*fingerprint(edited))) == 1
    assert not originals.copied_by(*fingerprint(header + "".join(body).replace("value", "item")))


def test_the_blind_control_fires_on_unlike_code_only(audit, tmp_path):
    (tmp_path / "odd").mkdir()
    for n in range(4):
        (tmp_path / f"odd/{n}.py").write_text(f'"""{"Ünlike prose, at length. " * (n + 5)}"""\n')
    odd = audit(tmp_path / "odd")
    usual = audit("unseen")
    assert odd.metrics["blind_auc"] == 1 and "blind control fired" in state(odd)["warnings"][0]
    assert not state(usual)["warnings"]
    # Ten controls allow no p-value of 0.05, for the blind control either.
    [warning] = state(audit(tmp_path / "odd", "study.alpha=0.05"))["warnings"]
    assert "19 or more" in warning


def test_a_classifier_is_trained_saved_and_applied_again(audit, world, tmp_path):
    first = audit("seen", f"study.members={world / 'members'}")
    assert first.metrics["p_value"] == first.metrics["p_value_classifier"] == 1 / 11
    assert first.metrics["classifier_auc"] > 0.9 and first.metrics["members_detected"] > 0.7
    saved = f"study.saved={first.run_dir / 'classifier.json'}"
    fresh = f"cache_dir={tmp_path / 'new'}"
    again = audit("seen", saved, fresh, controls=None)
    assert [record["score"] for record in again.records] == pytest.approx(
        [record["score"] for record in first.records],
        abs=2e-3,  # other batches round otherwise, and the SVM is solved to 1e-3
    )
    assert state(again)["usage"]["model_calls"] <= 12
    assert audit("unseen", saved).metrics["p_value"] > 0.1
    # A suspect that was one of the saved controls cannot be its own control.
    former = audit(min((world / "non_members").iterdir()), saved, controls=None)
    assert former.metrics["control_repositories"] == 9
    for change, named in (
        ("matcher.threshold=70", "matcher"),
        ("classifier=random_forest", "classifier"),
    ):
        with pytest.raises(codelantern.ConfigError, match=f"was made with {named}"):
            audit("seen", saved, change)
    content = json.loads((first.run_dir / "classifier.json").read_text())
    damages = [
        {"format": 2},
        {"files": [{}]},
        {"settings": {"c": "x"}},
        {"settings": {"no": 1}},
        {"settings": {}},
    ]
    for damage in damages:
        Path("damaged.json").write_text(json.dumps(content | damage))
        with pytest.raises(codelantern.ConfigError, match=r"study\.saved"):
            audit("seen", "study.saved=damaged.json")


def test_a_cutoff_keeps_the_files_that_were_added_after_it(audit, world, tmp_path, program):
    clones = shutil.copytree(world / "non_members", tmp_path / "clones")
    for clone in clones.iterdir():
        git = [
            program("git"),
            "-C",
            clone,
            "-c",
            "user.name=test",
            "-c",
            "user.email=t@example.org",
        ]
        subprocess.run([*git, "init", "-q"], check=True)
        for file, year in zip(sorted(clone.rglob("*.py")), (2020, 2025), strict=True):
            dates = dict.fromkeys(
                ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{year}-06-01T12:00:00Z"
            )
            subprocess.run([*git, "add", file], check=True)
            subprocess.run([*git, "commit", "-qm", "Add"], check=True, env=os.environ | dates)
    metrics = audit("seen", "study.cutoff=2024-01-01", controls=clones).metrics
    assert metrics["control_files"] == metrics["skipped_before_cutoff"] == 10
    with pytest.raises(codelantern.ConfigError, match="clone"):
        audit("seen", "study.cutoff=2024-01-01")


def test_check_foretells_the_calls_and_makes_none(cli, keys, world, audit):
    paths = [f"data.path={world / 'seen'}", f"study.controls={world / 'non_members'}"]
    status, output = cli("check", *keys, *paths)
    assert status == 0 and "sent nowhere" in output and not list(Path().iterdir())
    calls = state(audit("seen"))["usage"]["model_calls"]
    assert f"{calls} calls to make, and 0 in" in output
    assert f"0 calls to make, and {calls} in" in cli("check", *keys, *paths)[1]


def test_shards_and_empty_caches_give_the_same_result(cli, keys, world, audit, tmp_path):
    paths = [f"data.path={world / 'seen'}", f"study.controls={world / 'non_members'}"]
    assert cli(*keys, *paths, "shards=2")[0] == 0
    joined = audit("seen")
    whole = audit("seen", f"cache_dir={tmp_path / 'own'}", "run_dir=own_run")
    assert state(joined)["usage"]["model_calls"] == 0
    assert (joined.metrics, joined.records) == (whole.metrics, whole.records)


def test_a_reference_model_adds_its_score(audit, world):
    result = audit("seen", f"reference.name={world / 'run/model'}", "reference.dtype=float32")
    assert {record["reference"] for record in result.records} == {0}
    assert result.metrics["p_value_reference"] == 1


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ([], "data.path=REPO"),
        (["data.path=."], "model.name=MODEL"),
        (["study.cutoff=2024-01-01"], "git clones"),
        (["study.cutoff=2024"], "YYYY-MM-DD"),
        (["study.members=."], "needs study.controls"),
    ],
)
def test_it_says_what_to_pass(cli, words, advice):
    status, output = cli("experiment=audit_repo", *words)
    assert status == 2 and advice in output
