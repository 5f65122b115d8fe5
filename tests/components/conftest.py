"""Servers on the loopback address: a real one, and one that does what a test tells it to."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from codelantern import ConfigError
from codelantern.components.languages.java.toolchain import jdk
from codelantern.components.models.server import attempts
from codelantern.components.models.server.backend import Server


@pytest.fixture(scope="session", autouse=True)
def one_java_harness():
    """It takes seconds to compile, and would go with the last sandbox that uses it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jdk, "_BUILT", {})
        yield


class RealServer:
    """`transformers serve`, which can be killed and then started again at the same address."""

    name = "HuggingFaceTB/SmolLM2-135M-Instruct"

    def __init__(self, revision, log, wait_for):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"
        self.revision = revision
        self._log = log
        self._wait_for = wait_for
        self._process = None
        #: What points a run at this server, after `model=openai`.
        self.overrides = [
            f"model.name={self.name}",
            f"model.base_url={self.url}",
            f"model.revision={revision}",
        ]

    def backend(self, **settings):
        return Server(
            **{"name": self.name, "revision": self.revision} | settings, base_url=self.url
        )

    def start(self):
        if self._process:
            return
        command = [sys.executable, "-m", "transformers.cli.transformers", "serve", self.name]
        command += ["--host", "127.0.0.1", "--port", str(self.port), "--max-model-len", "4096"]
        with self._log.open("a") as log:
            self._process = subprocess.Popen(
                [*command, "--device", "cpu", "--dtype", "float32"],
                env=os.environ | {"OMP_NUM_THREADS": "1"},
                cwd=self._log.parent,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._wait_for(self._is_up)

    def kill(self):
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _is_up(self):
        assert self._process.poll() is None, self._log.read_text()
        connection = HTTPConnection("127.0.0.1", self.port, timeout=5)
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        except OSError:
            return False
        finally:
            connection.close()


@pytest.fixture(scope="session")
def _real_server(tmp_path_factory, wait_for):
    from codelantern.components.models.hf.backend import Weights, revision_of

    try:
        commit = revision_of(Weights(RealServer.name)).partition("@")[2]
    except ConfigError:
        pytest.skip(f"{RealServer.name} cannot be downloaded")
    server = RealServer(commit, tmp_path_factory.mktemp("server") / "log", wait_for)
    yield server
    server.kill()


@pytest.fixture
def real_server(_real_server):
    """Started once, and again only after a test has killed it."""
    _real_server.start()
    return _real_server


class ScriptedServer(ThreadingHTTPServer):
    """`script(body)` gives a text, a reply, (status, reply[, headers]), or None to hang up.

    It may also give a function, which gets the handler and writes what it likes.
    """

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.bodies = []
        self.headers = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        #: Set when the test ends, for a script that hangs until then.
        self.over = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def backend(self, **settings):
        defaults = {"name": "m", "revision": "1", "route": "completions"}
        return Server(**defaults | settings, base_url=self.url)

    def close(self):
        self.over.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.bodies.append(body)
        self.server.headers.append({key.lower(): value for key, value in self.headers.items()})
        answer = self.server.script(body)
        if isinstance(answer, str):
            choice = {"message": {"content": answer}} if "chat" in self.path else {"text": answer}
            answer = {
                "choices": [choice | {"finish_reason": "stop"}],
                "usage": {"prompt_tokens": 10, "completion_tokens": 2},
            }
        with suppress(OSError):
            if callable(answer):
                answer(self)
            elif answer is not None:
                self.send(*(answer if isinstance(answer, tuple) else (200, answer)))

    def send(self, status, reply, headers=None):
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(content)}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def waits(monkeypatch):
    """The waits between attempts, which are noted here and not sat out."""
    noted = []
    monkeypatch.setattr(attempts, "_pause", lambda seconds, halt: noted.append(seconds))
    return noted


@pytest.fixture
def scripted(waits):
    """Starts a server from a script, or from answers to give in turn. The last one repeats."""
    servers = []

    def start(*answers, script=None):
        left = list(answers)
        servers.append(ScriptedServer(script or (lambda _: left.pop(0) if left[1:] else left[0])))
        return servers[-1]

    yield start
    for server in servers:
        server.close()
