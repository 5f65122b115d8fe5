"""Each guard is tried on a file, listener or process that the test itself has set up."""

import os
import socket
import struct
import subprocess
import sys
import uuid
from textwrap import dedent

import pytest

from codelantern.components.sandbox import installation, isolation
from codelantern.components.sandbox.inside import seccomp, syscalls
from codelantern.components.sandbox.local import Local
from codelantern.components.sandbox.programs import Program

REFUSED = """
import os, unittest
def refused(*call): unittest.TestCase().assertRaises(OSError, *call)
"""
IS_OPEN = """
def is_open(number):
    try:
        return bool(os.fstat(number))
    except OSError:
        return False
"""


def assert_passed(result):
    assert result.passed, result


def test_files_outside_the_folder_are_out_of_reach(run, level, tmp_path, checkout):
    (file := tmp_path / "private").write_text("secret")
    before = file.stat()
    tests = f"""
        import pytest
        file, folder = {str(file)!r}, {str(tmp_path)!r}
        def test():
            refused(open, file)
            refused(open, file, "a")
            refused(open, file + ".new", "w")
            refused(os.listdir, folder)
            refused(os.truncate, file, 0)
            refused(os.open, file, os.O_RDONLY | os.O_TRUNC)
            refused(os.remove, file)
            refused(os.link, file, "hard")
            refused(os.setxattr, file, "user.x", b"")
            os.symlink(file, "soft")
            refused(open, "soft")
            refused(open, {str(checkout / "components/sandbox/local.py")!r})
            pytest.raises(ImportError, __import__, "codelantern")
            os.chmod(file, 0o777)
            os.utime(file, (0, 0))
        """
    assert_passed(run(REFUSED, tests, level))
    after = file.stat()
    assert (after.st_mode, after.st_mtime) == (before.st_mode, before.st_mtime)
    assert file.read_text() == "secret"


def test_packages_are_read_only_and_ours_is_hidden_among_them(
    level, context, tmp_path, monkeypatch
):
    for name in ("ours", "other"):
        (tmp_path / "site" / name).mkdir(parents=True)
        (tmp_path / "site" / name / "data.py").write_text("")
    (tmp_path / "link").symlink_to("site")
    monkeypatch.setattr(installation, "package_folders", lambda: [tmp_path / "link"])
    monkeypatch.setattr(isolation, "package_folder", lambda name: tmp_path / "site/ours")
    tests = f"""
import other.data
def test():
    refused(open, other.data.__file__, "a")
    refused(open, {str(tmp_path / "site/ours/data.py")!r})
    refused(open, {str(tmp_path / "site/ours/new")!r}, "w")
"""
    sandbox = Local(context, isolation=level)
    (result,) = sandbox.run([Program(solution=REFUSED, tests=tests)])
    sandbox.close()
    assert_passed(result)


def test_there_is_no_network(run, level):
    name = f"\0{uuid.uuid4()}"
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(name)
        unix.listen()
        tests = f"""
            from socket import *
            def test():
                refused(create_connection, {tcp.getsockname()})
                refused(lambda: socket(AF_UNIX).connect({name!r}))
                refused(lambda: socketpair()[0].connect({name!r}))
                refused(socketpair, AF_UNIX, SOCK_DGRAM)
            """
        assert_passed(run(REFUSED, tests, level))
        for listener in (tcp, unix):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()


def test_other_processes_are_out_of_reach(run, level):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        tests = f"""
            import fcntl, resource
            def test():
                for other in ({bystander.pid}, os.getppid()):
                    refused(os.kill, other, 9)
                    refused(resource.prlimit, other, resource.RLIMIT_CORE, (0, 0))
                    refused(fcntl.fcntl, os.pipe()[0], fcntl.F_SETOWN, other)
                    refused(os.pidfd_open, other)
                    refused(open, f"/proc/{{other}}/environ")
            """
        assert_passed(run(REFUSED, tests, level))
        assert bystander.poll() is None


def test_nothing_is_inherited(any_level, context, monkeypatch):
    monkeypatch.setenv("A_KEY", "secret")
    tests = """
import pytest, subprocess, sys
assert "A_KEY" not in subprocess.getoutput("env")
assert os.read(0, 1) == b"" == sys.stdin.buffer.read()
pytest.raises(EOFError, input)
assert open_files() == ["pipe", "pipe"]
assert sum(map(is_open, range(4, 256))) == 2
"""
    solution = f"""{REFUSED}
import stat
def open_files():
    modes = [os.fstat(number).st_mode for number in range(4, 256) if is_open(number)]
    return ["pipe" if stat.S_ISFIFO(mode) else "other" for mode in modes]
{IS_OPEN}"""
    sandbox = Local(context, isolation=any_level, allow_unisolated=True)
    (result,) = sandbox.run([Program(solution=solution, tests=IS_OPEN + tests)])
    sandbox.close()
    assert_passed(result)


def test_nothing_is_left_for_the_next_job(run, any_level):
    litter = """
        import builtins, os
        builtins.left = os.environ["LEFT"] = "1"
        os.mkdir("locked", 0)
        for _ in range(1100):
            os.mkdir("d")
            os.chdir("d")
        """
    run(litter, level=any_level)
    tests = "assert not os.listdir() and 'LEFT' not in os.environ and 'left' not in dir(builtins)"
    assert_passed(run("import builtins, os", tests, any_level))


def test_a_library_that_lists_its_loaded_libraries_works(run, level):
    solution = "import numpy, threadpoolctl\ndef pools(): return threadpoolctl.threadpool_info()"
    assert_passed(run(solution, "assert pools()[0]['num_threads'] == 1", level, cpu_seconds=10))


def test_jobs_that_come_one_at_a_time_may_use_any_core(run):
    cores = os.sched_getaffinity(0)
    solution = "import os\ncores = os.sched_getaffinity(0)"
    for imports in ("", "import os\n") * 5:
        assert_passed(run(solution, f"{imports}assert cores == {cores}", workers=len(cores) + 1))


def test_a_job_that_goes_on_gets_all_cores(run, sandboxes):
    cores = len(os.sched_getaffinity(0))
    solution = """
        import os, time
        def widens(cores):
            while len(os.sched_getaffinity(0)) < cores: time.sleep(0.01)
            return True
        """
    for imports in ("", "import os\n"):
        program = Program(solution=dedent(solution), tests=f"{imports}assert widens({cores})")
        for result in sandboxes(workers=cores).run([program] * 2 * cores):
            assert_passed(result)
    shared = f"import os, threading\nassert len(os.sched_getaffinity(0)) == {cores}"
    assert_passed(run("", shared, workers=cores))


def test_there_is_no_shared_memory_to_leave(run, level):
    tests = "assert libc.shmget(0, 4096, 0o1600) == libc.msgget(0, 0o1600) == -1"
    assert_passed(run("import ctypes; libc = ctypes.CDLL(None)", tests, level))


def test_neither_an_earlier_job_nor_the_tests_are_in_memory(run):
    """Searched at the one level where a job may read its own memory as a file."""
    search = """
        def holds(first, second):
            with open("/proc/self/maps") as maps, open("/proc/self/mem", "rb", 0) as memory:
                for span in [it.split()[0] for it in maps if " rw" in it]:
                    start, end = (int(it, 16) for it in span.split("-"))
                    memory.seek(start)
                    if any(it.startswith(second) for it in memory.read(end - start).split(first)):
                        return True
        """
    run("print(word := 'earlier-job')", "assert word == 'earlier-job!'", "none")
    tests = """
        secret = 'the-tests'
        assert holds(b'this-', b'job')
        assert not holds(b'earlier-', b'job')
        assert not holds(b'the-', b'tests')
        """
    assert_passed(run(search + "word = 'this-job'", tests, "none"))


def test_no_process_survives(run, any_level, living):
    mark = f"86400.{uuid.uuid4().int}"
    solution = f"import subprocess\nsubprocess.run('sleep {mark} &', shell=True, check=True)"
    assert_passed(run(solution, level=any_level))
    assert living(mark) == []


def test_a_job_cannot_leave_its_group(run, level):
    tests = """
        import subprocess
        def test():
            refused(lambda: subprocess.run(["true"], start_new_session=True))
            refused(lambda: subprocess.run(["true"], process_group=0))
        """
    assert_passed(run(REFUSED, tests, level))


def test_processes_and_threads_are_limited(run, level):
    solution = """
        import os, signal, threading
        def count(start):
            for number in range(20):
                try:
                    start()
                except (BlockingIOError, RuntimeError):
                    return number
        """
    for start in ("os.fork() or signal.pause()", "threading.Thread(target=signal.pause).start()"):
        counted = f"{solution}most = count(lambda: {start})"
        for tests in ("assert most == 7", "import threading; assert most == 7"):
            assert_passed(run(counted, tests, level))


def test_ordinary_work_is_possible(run, any_level):
    tests = """
        import asyncio, os, shutil, signal, subprocess, sys, tempfile
        from concurrent.futures import ThreadPoolExecutor

        assert list(ThreadPoolExecutor(4).map(abs, [-1, -2])) == [1, 2]
        assert asyncio.run(asyncio.sleep(0, 1))
        assert subprocess.check_output([sys.executable, "-c", "print(1)"]) == b"1\\n"
        for _ in range(20):
            assert subprocess.run("true & wait $!", shell=True).returncode == 0
            assert subprocess.run("true | true | true", shell=True).returncode == 0
        child = subprocess.Popen(["sleep", "60"])
        child.terminate()
        assert child.wait() == -signal.SIGTERM
        with tempfile.TemporaryDirectory() as folder:
            open("a", "w").close()
            os.rename(shutil.copy2("a", folder), "b")
        assert sorted(os.listdir()) == ["a", "b"]
        if os.fork():
            assert os.wait()
        """
    assert_passed(run("", tests, any_level))


def test_multiprocessing_works_inside_bubblewrap(run):
    tests = "import multiprocessing\nassert multiprocessing.Pool(2).map(f, [1, 2]) == [2, 3]"
    assert_passed(run("def f(x): return x + 1", tests, "full"))


@pytest.mark.parametrize(
    ("solution", "outcome"),
    [
        ("import time; time.sleep(60)", "timeout"),
        ("import os\nos.fork() and os.wait()\nwhile True: pass", "timeout"),
        ("open('f', 'wb').write(bytes(3 << 20))", "output_limit"),
        ("for n in range(20): open(str(n), 'wb').write(bytes(1 << 20))", "output_limit"),
    ],
)
def test_limits_hold_at_each_level(run, any_level, solution, outcome):
    assert run(solution, level=any_level, cpu_seconds=0.3, wall_seconds=0.4).outcome == outcome


def test_memory_is_counted_over_all_processes(run):
    solution = "import os, signal\nos.fork(); os.fork()\nheld = b'x' * (30 << 20)\nsignal.pause()"
    assert run(solution, memory_mb=100).outcome == "memory_limit"


def test_waiting_for_a_core_costs_a_program_nothing(context):
    """The job shares one core with four loops, so its real time passes the wall limit."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    sandbox = Local(context, cpu_seconds=0.6, wall_seconds=0.6)
    spin = [sys.executable, "-S", "-c", "import time\nwhile time.process_time() < 5: pass"]
    loops = []
    try:
        sandbox.identity()
        loops += [subprocess.Popen(spin, start_new_session=True) for _ in range(4)]
        solution = "import time\ntime.sleep(0.1)\nwhile time.process_time() < 0.3: pass"
        assert_passed(*sandbox.run([Program(solution=solution, tests="assert True")]))
    finally:
        os.sched_setaffinity(0, cores)
        sandbox.close()
        for loop in loops:
            loop.kill()
            loop.wait()


@pytest.mark.parametrize("machine", syscalls.MACHINES)
def test_the_filter_decides_as_the_tables_say(machine):
    """On an interpreter of BPF, since only one architecture's filter can be installed."""
    code = list(struct.iter_unpack("HBBI", seccomp.assemble(machine)))

    def decide(number, *arguments, architecture=syscalls.MACHINES[machine]):
        data = struct.pack("II8x6Q", number, architecture, *arguments, *[0] * (6 - len(arguments)))
        position = value = 0
        while (step := code[position])[0] != 0x06:
            operation, if_true, if_false, constant = step
            position += 1
            if operation == 0x20:
                (value,) = struct.unpack_from("I", data, constant)
            elif operation == 0x54:
                value &= constant
            else:
                holds = value == constant if operation == 0x15 else value >= constant
                position += if_true if holds else if_false
        return step[3]

    allow, ask, refuse, unknown = 0x7FFF0000, 0x7FC00000, 0x50001, 0x50026
    special = syscalls.numbers(syscalls.SPECIAL, machine)
    allowed = {number for number in range(600) if decide(number) == allow} - set(special.values())
    assert allowed == set(syscalls.numbers(syscalls.ALLOWED, machine).values())
    assert decide(special["clone"], 17) == decide(special["kill"], 1, 9) == ask
    assert decide(special["clone"], 0x10000000) == decide(special["socket"], 2, 1) == refuse
    assert decide(0x40000000 | special["socket"]) == unknown
    assert decide(0, architecture=0x40000003) == 1 << 31
