"""Each case runs in a process of its own, which imports torch before Codelantern."""

import os
import subprocess
import sys

import pytest

from codelantern import threads

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)

PROGRAM = """
import itertools, os, threading, time, torch
from codelantern import threads

def has_team():
    time.sleep(0.5)
    return any(thread.name == "crowd" for thread in threading.enumerate())

def spun():
    "Return the CPU time that is used while this thread sleeps between short operations."
    start = time.process_time() - time.thread_time()
    for _ in range(50):
        torch.ones(100_000).sin_()
        time.sleep(0.01)
    return time.process_time() - time.thread_time() - start

threads._INTERVAL = 0.05
threads._seconds_of_others = lambda cores: 0
threads.use_threads(2)
assert not has_team()
idle = spun()
threads._seconds_of_others = lambda cores, clock=itertools.count(0, 1000): next(clock)
print(has_team(), spun() < idle / 2, torch.get_num_threads())
threads._seconds_of_others = lambda cores: 0
assert not has_team()
"""

PRODUCT = """
import os, torch
from codelantern import threads
from codelantern.components.models.hf.kernels import _Linear

threads.use_threads(len(os.sched_getaffinity(0)) + 1)
with torch.inference_mode():
    layer = _Linear(960, 2560)
    given = torch.randn(300, 960)
    print(torch.allclose(layer(given), given @ layer.weight.T + layer.bias, atol=1e-4))
"""


def printed(program=PROGRAM, **settings):
    inherited = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, env=inherited | settings, text=True).split()


def test_threads_stop_spinning_only_while_the_machine_is_busy():
    assert printed() == ["True", "True", "2"]


def test_a_users_wait_policy_stands():
    assert printed(OMP_WAIT_POLICY="PASSIVE")[0] == "False"


@pytest.mark.parametrize("settings", [{"OMP_THREAD_LIMIT": "1"}, {"OMP_DYNAMIC": "true"}])
def test_products_are_right_where_openmp_may_withhold_threads(settings):
    assert printed(PRODUCT, **settings) == ["True"]


def test_the_work_of_another_process_is_noticed():
    cores = os.sched_getaffinity(0)
    before = threads._seconds_of_others(cores)
    subprocess.run([sys.executable, "-c", "import time\nwhile time.process_time() < 0.4: pass"])
    assert threads._seconds_of_others(cores) - before > 0.25
