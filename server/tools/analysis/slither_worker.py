"""Runs Slither for the server: one JSON job a line on stdin, one JSON reply a line on stdout.

A job holds the sources and solc's syntax trees, so nothing is compiled again or read from disk.
Each job runs in a fork, made ahead of time, so that none can affect the next.
"""

import gc
import json
import logging
import os
import resource
import select
import signal
import sys
from importlib import metadata
from typing import Any, NoReturn

from crytic_compile import CompilationUnit, CryticCompile
from crytic_compile.compiler.compiler import CompilerVersion
from crytic_compile.platform.solc_standard_json import SolcStandardJson
from crytic_compile.utils.naming import Filename
from slither import Slither
from slither.detectors import all_detectors
from slither.detectors.abstract_detector import DetectorClassification

Json = dict[str, Any]

WATCH_SECONDS = 0.05
RECURSION_LIMIT = 10_000
RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024
VERSION = metadata.version("slither-analyzer")
IMPACTS = (DetectorClassification.HIGH, DetectorClassification.MEDIUM, DetectorClassification.LOW)
DETECTORS = [
    detector
    for detector in vars(all_detectors).values()
    if getattr(detector, "IMPACT", None) in IMPACTS
]


class Compiled(SolcStandardJson):
    """Gives crytic-compile a compilation that is already done."""

    def __init__(self, job: Json) -> None:
        super().__init__()
        self.job = job

    def compile(self, crytic_compile: CryticCompile, **_options: str) -> None:
        unit = CompilationUnit(crytic_compile, "standard_json")
        unit.compiler_version = CompilerVersion("solc", self.job["solc"], optimized=True)
        for path, source in self.job["sources"].items():
            name = Filename(absolute=path, used=path, relative=path, short=path)
            unit.create_source_unit(name).ast = source["ast"]
        crytic_compile.src_content = self.job["texts"]


class UnsilencedSlither(Slither):
    """Takes no notice of `slither-disable` comments or of triage files."""

    def parse_ignore_comments(self, file: str) -> None:
        pass

    def has_ignore_comment(self, r: Json) -> bool:
        return False

    def load_previous_results(self) -> None:
        pass


def analyze(job: Json) -> Json:
    slither = UnsilencedSlither(CryticCompile(Compiled(job)))
    for detector in DETECTORS:
        slither.register_detector(detector)
    results = [result for found in slither.run_detectors() for result in found]
    return {"version": VERSION, "results": results}


def send(reply: str) -> None:
    print(reply, file=sys.__stdout__, flush=True)


def finish(reply: Json) -> NoReturn:
    signal.setitimer(signal.ITIMER_REAL, 0)
    send(json.dumps(reply))
    os._exit(0)


def serve_one(memory_bytes: int) -> NoReturn:
    def watch(*_signal: object) -> None:
        # Nothing is sent during a job, so a readable stdin means that the server is gone.
        if select.select([sys.stdin], [], [], 0)[0]:
            os._exit(1)
        if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_UNIT_BYTES > memory_bytes:
            finish({"failed": "out-of-memory"})

    line = sys.stdin.buffer.readline()
    if not line:
        os._exit(1)
    signal.signal(signal.SIGALRM, watch)
    signal.setitimer(signal.ITIMER_REAL, WATCH_SECONDS, WATCH_SECONDS)
    try:
        finish({"done": analyze(json.loads(line))})
    except Exception as error:  # noqa: BLE001 - whatever Slither raises is the job's answer.
        finish({"failed": {"crashed": f"{type(error).__name__}: {error}"}})


def main() -> None:
    sys.stdout = sys.stderr
    sys.setrecursionlimit(RECURSION_LIMIT)
    logging.disable()
    # A fork ends with its job, and collecting would only copy the parent's pages.
    gc.disable()
    send("ready")
    while True:
        child = os.fork()
        if child == 0:
            serve_one(int(sys.argv[1]))
        if os.waitpid(child, 0)[1] != 0:
            os._exit(0)


if __name__ == "__main__":
    main()
