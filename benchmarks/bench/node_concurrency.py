"""`bench` with one node under way at a time, against eight, on a server that takes 200 ms a call.

    python benchmarks/bench/node_concurrency.py [OVERRIDE ...]

The server is a process of its own, and gives the answers of `simulated_model.py`. Each side starts
with an empty cache, but for the check of the bank, and both must end with the same metrics. The
whole run is timed, with its report. One node still asks its solver and its tester at once.
"""

import json
import multiprocessing
import shutil
import sys
import tempfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

from simulated_model import Simulated

import codelantern

MODEL = Simulated(SimpleNamespace(seed=0, counts={}, warnings=[]), "recursion")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        time.sleep(0.2)
        message = {"content": MODEL.reply(body["messages"][-1]["content"], body["seed"])}
        usage = {"prompt_tokens": 200, "completion_tokens": 100}
        reply = {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64


def run(words, folder):
    return codelantern.run("bench_lite", [*words, f"cache_dir={folder}/c", f"run_dir={folder}/r"])


def timed(words, concurrency, root):
    folder = root / str(concurrency)
    shutil.copytree(root / "warm/c", folder / "c")
    start = time.perf_counter()
    metrics = run([*words, f"study.concurrency={concurrency}"], folder).metrics
    seconds = time.perf_counter() - start
    print(f"{concurrency} at once: {metrics['calls']} calls in {seconds:.1f} s", flush=True)
    return seconds, metrics


if __name__ == "__main__":
    with Server(("127.0.0.1", 0), Handler) as server, tempfile.TemporaryDirectory() as name:
        multiprocessing.get_context("fork").Process(
            target=server.serve_forever, daemon=True
        ).start()
        words = ["model=openai", "model.name=simulated", "model.revision=1", "model.concurrency=16"]
        words += [f"model.base_url=http://127.0.0.1:{server.server_port}/v1", *sys.argv[1:]]
        run([*words, "study.max_calls=6", "seed=1"], Path(name, "warm"))
        (fast, first), (slow, second) = (timed(words, count, Path(name)) for count in (8, 1))
    print(f"ratio {slow / fast:.2f}, same metrics: {first == second}")
