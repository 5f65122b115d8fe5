import os
import signal
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from codelantern.components.sandbox import isolation
from codelantern.components.sandbox.local import Local
from codelantern.components.sandbox.programs import Program
from codelantern.components.sandbox.running import UNISOLATED, Runner
from codelantern.errors import ConfigError

GOOD = Program(solution="x = 1", tests="assert x == 1")
BAD = Program(solution="print('a'); x = 2", tests="assert x == 1")
HOST = """
import io, sys
from pathlib import Path
from codelantern import Context
from codelantern.store.cache import Cache
from codelantern.components.sandbox.local import Local
from codelantern.components.sandbox.programs import Program

context = Context(0, 1, Path(), Cache(Path("cache")), io.StringIO())
sandbox = Local(context, isolation=sys.argv[1], wall_seconds=600, allow_unisolated=True)
solution = open("solution.txt").read()
print(*(run.outcome for run in sandbox.run([Program(solution=solution, tests="assert True")] * 3)))
"""
STUDY = '''
from codelantern import Context, Findings, register
from codelantern.components.sandbox.programs import Program, Sandbox
from codelantern.components.sandbox.running import Runner

@register("study", "one")
def one(context: Context, sandbox: Sandbox) -> Findings:
    """Run one program."""
    with Runner(sandbox, context) as runner:
        (result,) = runner.run([Program(solution="", tests="assert True")])
    return Findings({"passed": int(result.passed)}, ["It ran."])
'''


@pytest.fixture
def sleeper():
    """A word for a process's command line, and a solution that waits for such a process."""
    mark = f"600.{uuid.uuid4().int}"
    return mark, f"import subprocess\nsubprocess.run(['sleep', '{mark}'])"


def test_building_starts_nothing(context, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    Runner(Local(context), context)
    assert "sandbox" not in context.models


def test_the_runner_runs_each_program_once(context):
    with Runner(Local(context, workers=2), context) as runner:
        first = runner.run([GOOD, BAD, GOOD])
    assert [result.outcome for result in first] == ["passed", "failed", "passed"]
    assert first[0].cpu_seconds > 0 and first[0].peak_bytes > 0
    level = context.models.pop("sandbox")
    with Runner(Local(context), context) as runner:
        second = runner.run([GOOD, BAD, GOOD])
    assert second == first and second[0].seconds is None
    assert context.usage == {"programs_run": 2, "cached_programs": 2}
    assert (context.models, context.warnings) == ({"sandbox": level}, [])
    with Runner(Local(context, cpu_seconds=4), context) as runner:
        runner.run([GOOD])
    assert context.usage["programs_run"] == 3


@pytest.mark.parametrize("damage", ["cut", [1], {"outcome": "fine"}])
def test_a_damaged_result_in_the_cache_is_run_again(damage, context):
    traced = replace(BAD, trace=True)
    with Runner(Local(context), context) as runner:
        first = runner.run([traced])
        assert runner.run([traced]) == first and context.usage["programs_run"] == 1
        if damage == "cut":
            (journal,) = context.folder.glob("cache/*/programs/*/*.journal")
            journal.write_bytes(journal.read_bytes()[:-9])
        else:
            context.cache.put("programs", runner._key(traced), damage)
        assert runner.run([traced]) == first and context.usage["programs_run"] == 2


def test_threads_share_a_sandbox_which_starts_again_after_closing(context):
    sandbox = Local(context, workers=2)
    programs = [replace(GOOD, solution=f"print({number}); x = 1") for number in range(12)]
    for _ in range(2):
        with ThreadPoolExecutor(4) as threads:
            results = list(threads.map(lambda program: sandbox.run([program])[0], programs))
        assert [result.output for result in results] == [f"{number}\n" for number in range(12)]
        sandbox.close()


def test_a_job_whose_worker_always_dies_is_counted_and_not_cached(context):
    fatal = Program(solution="import os; os.kill(os.getppid(), 9)", tests="assert True")
    with Runner(Local(context, isolation="none", allow_unisolated=True), context) as runner:
        for _ in range(2):
            assert [result.outcome for result in runner.run([fatal, GOOD])] == [
                "sandbox_failure",
                "passed",
            ]
    assert context.counts == {"failed_sandbox": 2}
    assert (context.usage["programs_run"], context.warnings) == (3, [UNISOLATED])


@pytest.mark.parametrize("victim", ["fork_server", "worker"])
def test_a_dead_worker_is_replaced_and_its_job_tried_again(
    level, victim, context, sleeper, living, wait_for
):
    mark, solution = sleeper

    def parent(process):
        return int(Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[1])

    sandbox = Local(context, isolation=level, wall_seconds=600)
    with ThreadPoolExecutor(1) as threads:
        results = threads.submit(sandbox.run, [Program(solution=solution, tests="assert True")])
        try:
            wait_for(lambda: living(mark))
            (first,) = living(mark)
            fork_server = parent(parent(first))
            os.kill(fork_server if victim == "fork_server" else parent(fork_server), signal.SIGKILL)
            wait_for(lambda: (processes := living(mark)) and first not in processes)
            (second,) = living(mark)
            os.kill(second, signal.SIGKILL)
            assert results.result()[0].passed
        finally:
            sandbox.close()


@pytest.mark.parametrize(
    ("level", "ending"),
    [("full", signal.SIGKILL), ("landlock", signal.SIGKILL), ("landlock", signal.SIGINT)],
)
def test_jobs_and_their_folders_end_with_codelantern(
    level, ending, sandboxes, sleeper, living, wait_for, tmp_path
):
    sandboxes(level)
    mark, solution = sleeper
    Path("solution.txt").write_text("open('litter', 'w')\n" + solution)
    (temporary := tmp_path / "temporary").mkdir()
    host = subprocess.Popen(
        [sys.executable, "-c", HOST, level],
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_for(lambda: living(mark))
        host.send_signal(ending)
        host.wait(60)
        wait_for(lambda: not living(mark) and not any(temporary.iterdir()), 60)
    finally:
        host.kill()


def test_a_user_without_privileges_gets_isolation(level, program):
    Path("solution.txt").write_text("import os\nassert os.getuid() == 1234")
    user = [program("unshare"), "--user", "--map-user=1234", "--map-group=1234"]
    output = subprocess.check_output([*user, sys.executable, "-c", HOST, level], text=True)
    assert output == "passed passed passed\n"


def test_without_bubblewrap_landlock_is_chosen(context, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with Runner(Local(context), context):
        assert context.models["sandbox"] == "landlock"


def test_the_self_test_rejects_a_guard_that_does_not_hold(context, monkeypatch, tmp_path):
    monkeypatch.setattr(isolation, "_SYSTEM", (*isolation._SYSTEM, str(tmp_path / "open")))
    (tmp_path / "open").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "open"))
    with pytest.raises(ConfigError, match=r"landlock: .* test_other_files_cannot_be_read"):
        Local(context).run([GOOD])


def test_another_system_is_refused_unless_the_user_opts_in(context, monkeypatch):
    isolation.View.of([], [])  # Python finds its own settings by the system's name.
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(ConfigError, match=r"needs Linux[\s\S]*sandbox.allow_unisolated=true"):
        Local(context).identity()
    with Runner(Local(context, allow_unisolated=True), context) as runner:
        assert runner.run([GOOD])[0].passed
    assert (context.models["sandbox"], context.warnings) == ("none", [UNISOLATED])


def test_an_unknown_language_is_refused(context):
    with pytest.raises(ConfigError, match="not c"):
        Local(context).run([replace(GOOD, language="c")])


def test_in_an_experiment(cli):
    Path("conf/experiment").mkdir(parents=True)
    Path("study.py").write_text(STUDY)
    Path("conf/experiment/one.yaml").write_text(
        "# @package _global_\ndefaults:\n  - /sandbox: local\nstudy: {component: one}\n"
    )
    command = ["--config-dir", "conf", "--plugin", "study.py", "experiment=one", "run_dir=run"]
    for wrong, remedy in [
        ("sandbox.isolation=none", "sandbox.allow_unisolated=true"),
        ("sandbox.jars=[missing.jar]", "no .jar file"),
        ("sandbox.output_kb=99999", "raise sandbox.file_mb"),
    ]:
        status, output = cli(*command, wrong)
        assert status == 2 and remedy in output
    assert cli(*command, "sandbox.isolation=none", "sandbox.allow_unisolated=true")[0] == 0
    assert '"sandbox": "none"' in Path("run/run.json").read_text()
    status, output = cli("rerun", "run", "--plugin", "study.py")
    assert status == 2 and "--allow unisolated" in output
    assert cli(*command[:-1], "run_dir=other", f"sandbox.python={sys.executable}")[0] == 0
    status, output = cli("rerun", "other", "--plugin", "study.py")
    assert status == 2 and "--allow python" in output
