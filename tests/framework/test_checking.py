"""What the user is told about a config, before anything runs."""

import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from codelantern.components.data.problem.reader import benchmark_entries
from codelantern.config.catalog import Catalog
from codelantern.config.overrides import Override
from codelantern.config.schema import REQUIRED, schema_of
from codelantern.run import runner

CATALOG = Catalog()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("experiment=audti", "Did you mean 'audit'?"),
        ("experiment=audit clasifier=svm", "Did you mean 'classifier'?"),
        ("experiment=audit classifier=svn", "Did you mean 'svm'?"),
        ("experiment=audit classifier.component=svn", "Did you mean 'svm'?"),
        ("experiment=audit matcher.treshold=1", "Did you mean 'matcher.threshold'?"),
        ("experiment=audit study.threshold=1", "Did you mean 'matcher.threshold'?"),
        ("experiment=audit sed=1", "Did you mean 'seed'?"),
        ("experiment=audit study.spans=randon", "Did you mean 'random'?"),
        ("experiment=audit +study._target_=os.system", "Unknown key"),
        ("experiment=audit matcher.threshold=101", "matcher.threshold=101: It should be less"),
        ("experiment=audit study.exposure=true", "not a true-or-false"),
        ("experiment=audit seed=1,2", "Add -m"),
        ("experiment=audit classifier=svm,xgboost", "Add -m"),
        ("experiment=audit data.path=nowhere", "no such file or folder"),
        ("experiment=audit data.path=", "is empty"),
        ("experiment=audit data.path=my code", "quote the whole argument"),
        ("experiment=audit data.language=jav", "Did you mean 'java'?"),
        ("experiment=audit model.name=.", "needs a config.json"),
        ("experiment=audit model.name=./none", "no such file or folder"),
        ("experiment=audit trainer=ddp trainer.devices=99", "Use trainer=cpu"),
        ("experiment=audit seed=${nothing}", "seed: "),
        ("experiment=audit run_dir=/dev/null/run", "run_dir=/dev/null/run"),
        ("experiment=audit hydra/launcher=joblib", "launcher=joblib"),
        ("experiment=elements classifier=svm", "has no 'classifier'"),
        ("seed=1", "audit, audit_"),
        ("lst", "Did you mean 'list'?"),
        ("list clasifier", "Did you mean 'classifier'?"),
    ],
)
def test_a_mistake_gets_status_2_and_a_remedy(cli, arguments, message):
    status, output = cli(*arguments.split())
    assert (status, "Traceback" in output) == (2, False)
    assert message in output
    assert not Path("outputs").exists()


def test_all_mistakes_are_reported_together(cli):
    _, output = cli("check", "experiment=audit", "seed=-1", "study.exposur=1", "masking.cap=x")
    assert len(output.splitlines()) == 3


def test_defaults_need_no_plus_and_leave_with_their_component(cli):
    words = ["classifier=svm", "classifier.c=[1]", "seed=3", "study.exposure=${seed}"]
    config = yaml.safe_load(cli("check", "experiment=audit", *words)[1])
    assert config["classifier"]["c"] == [1] and "n_estimators" not in config["classifier"]
    assert config["study"]["exposure"] == 3
    assert not Path("outputs").exists()


def test_the_hash_covers_settings_and_not_plumbing(cli):
    def folder(*words):
        return yaml.safe_load(cli("check", "experiment=audit", *words)[1])["run_dir"]

    same = ["matcher.threshold=60.0", "logger=wandb", "launcher=joblib", "cache_dir=elsewhere"]
    assert folder() == folder(*same) != folder("matcher.threshold=61")


@pytest.mark.parametrize("multirun", [[], ["-m"]])
@pytest.mark.parametrize(
    "name", ["my code", "a,b", "a=b", "[x]", "(é), 日本", "007", "it's", "1e3"]
)
def test_any_path_works_unquoted(cli, name, multirun):
    Path(name).mkdir()
    words = [f"data.path={name}", f"cache_dir={name}/c"]
    config = yaml.safe_load(cli("check", *multirun, "experiment=elements", *words)[1])
    assert config["data"]["path"] == str(Path(name).absolute())
    assert config["cache_dir"] == str(Path(name, "c").absolute())


@given(st.lists(st.text("ab ,='\"[(é\\$10.", min_size=1) | st.integers(), min_size=1, max_size=4))
def test_a_list_in_a_sweep_file_survives_the_override_grammar(values):
    overrides = Override.of("key", values).values()
    assert [
        override.value(isinstance(x, str)) for override, x in zip(overrides, values, strict=True)
    ] == values


@pytest.mark.parametrize("command", ["--help", "list", "check experiment=audit"])
def test_quick_commands_import_nothing_heavy(command):
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "codelantern", *command.split()],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "codelantern.cli" in imported and "audit" in process.stdout
    assert not imported & {"torch", "transformers", "wandb", "sklearn", "pytorch_lightning"}
    if "check" not in command:
        assert not any(name.startswith("codelantern.components.") for name in imported)


@pytest.mark.parametrize("key", CATALOG.registry.entries)
def test_every_component_has_a_summary_and_a_typed_signature(key):
    entry = CATALOG.registry.entries[key]
    assert entry.summary.endswith(".")
    parameters = inspect.signature(entry.load()).parameters.values()
    assert all(parameter.annotation is not parameter.empty for parameter in parameters)
    for setting in schema_of(entry.load()).settings.values():
        if setting.default != REQUIRED:
            assert setting.parse(setting.plain(setting.default)) == setting.default


#: An experiment that takes each preset, by its name or else its group. The others are the audit's.
TAKERS = {
    "bench": "policy sandbox tree agent phase reward data=problems",
    "passk": " ".join(f"data={benchmark.name}" for benchmark in benchmark_entries()),
    "bench memory.controls=BUGS": "memory",
    "contamination": "leak signal variant data=mbpp_all data=mbpp_controls",
    "probe": "encoder probe tuples data=snippets",
    "repair": "checker repair_prompt data=bugs",
    "transform data.path=DIR": "transform operator names data=tree",
    "search": "index retriever",
    "search retriever=fused": "embedder",
    "search_eval": "data=clones",
    "prompts data.path=DIR": "data=prompt_table data=mqr",
    "score_requirements": "similarity data=requirements",
    "score_design": "data=diagrams metric=constructs metric=dependencies",
    "score_code": "metric data=programs",
    "score_tests": "data=suites metric=success metric=coverage metric=mutation metric=flakiness",
    "score_rubric": "rubric data=rateable",
}
#: The presets that fill a slot of their own name, and those with yet another.
OWN_SLOT = ("agent", "metric", "operator", "repair_prompt", "signal")
SLOTS = {
    **{
        f"phase={phase}": f"phase{n}"
        for n, phase in enumerate(("mapping", "discovery", "variation"), 1)
    },
    **{"variant=names": "other_names", "variant=examples": "other_examples"},
    **{"variant=statement": "reworded", "variant=input": "new_input"},
    **{"reward=success": "reward1", "reward=struggle": "reward2"},
}
#: What a preset leaves to its user.
NEEDS = {
    "checker=commands": "checker.checkout=true checker.test=true",
    "checker=defects4j": "--allow shell",
    "index=opensearch": "index.address=http://127.0.0.1:1",
    "similarity=table": "similarity.path=BUGS",
    "embedder=hf": "embedder.name=lab/model",
    "embedder=codet5p": "--allow remote-code",
}


def is_served(group, text):
    return group == "model" and "component: hf" not in text


def command_with(group, name, text):
    choice = f"{group}={name}"
    if group == "experiment":
        header, command = text.splitlines()[:2]
        assert header == "# @package _global_"
        return shlex.split(command.removeprefix("# codelantern").replace("MODEL", "lab/model"))
    if is_served(group, text):
        return ["experiment=audit_repo", choice, "model.name=m", "model.revision=1"]
    if group == "sweep":
        first_line = re.match(r"# codelantern (experiment=\w*probe)", text)
        return (
            [first_line[1], choice]
            if first_line
            else ["experiment=audit", choice, "study.files=1,2"]
        )
    takers = {group: words for words, its in TAKERS.items() for group in its.split()}
    taker = takers.get(choice) or takers.get(group, "audit")
    slot = name if group in OWN_SLOT else SLOTS.get(choice)
    chosen = f"{group}@{slot}={name}" if slot else choice
    return f"experiment={taker} {chosen} {NEEDS.get(choice, '')}".split()


@pytest.mark.parametrize(
    ("group", "name"),
    [(group, name) for group, its in CATALOG.presets.groups.items() for name in its],
)
def test_every_shipped_config_is_valid(cli, program, monkeypatch, group, name):
    # Some need a GPU, a model that is too large or gated, or the user's folders.
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    monkeypatch.setattr("codelantern.components.models.hf.backend._commit", lambda *_: "0" * 40)
    monkeypatch.setattr(runner, "forecast", lambda job: [])
    for folder in ("REPO", "REPOSITORIES", "DIR", "FILE_OR_DIR"):
        Path(folder).mkdir()
    Path("BUGS").touch()
    text = CATALOG.presets.groups[group][name].read_text()
    words = command_with(group, name, text)
    if is_served(group, text):
        words.append("model.base_url=http://127.0.0.1:1/v1")
    if name == "slurm":
        program("sbatch")
    status, output = cli("check", "-m", *words)
    assert status == 0, output


def test_a_missing_extra_gives_the_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    status, output = cli("check", "experiment=audit", "classifier=xgboost")
    assert status == 2 and 'pip install ".[xgboost]"' in output


def test_swept_text_stays_as_typed():
    values = Override.parse("key=1.10,'a,b',1e3,true").values()
    assert [override.value(as_text=True) for override in values] == ["1.10", "a,b", "1e3", "true"]
