"""Runs the miner against a pool or node on loopback, and watches it from outside."""

import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Programs:
    folder: Path

    def command(self, name: str, *arguments: object) -> list[str]:
        program = next(path for path in self.folder.glob(f"**/{name}") if path.is_file())
        return [str(program), *map(str, arguments)]

    def output(self, name: str, *arguments: object) -> str:
        done = subprocess.run(self.command(name, *arguments), capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(f"{name} failed:\n{done.stdout}{done.stderr}")
        return done.stdout


@dataclass(frozen=True)
class Usage:
    """Of the supervisor and the miner together."""

    time: float
    cpu_seconds: float
    resident_mb: float


def usage_of(supervisor: int) -> Usage:
    nanoseconds = pages = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue  # it has ended meanwhile
        if supervisor in (int(path.parent.name), int(fields[1])):
            threads = path.parent.glob("task/*/schedstat")
            nanoseconds += sum(int(thread.read_text().split()[0]) for thread in threads)
            pages += int(fields[21])
    return Usage(time.monotonic(), nanoseconds / 1e9, pages * os.sysconf("SC_PAGE_SIZE") / 1e6)


@dataclass
class Run:
    seconds_to_first_share: float
    early: Usage
    late: Usage
    status: dict[str, Any]  # the miner's, at the end
    counts: dict[str, Any]  # the pool's

    @property
    def rate(self) -> float:
        return float(self.status["hash_rate"])

    @property
    def core_percent(self) -> float:
        return 100 * (self.late.cpu_seconds - self.early.cpu_seconds) / (self.late.time - self.early.time)

    @property
    def invalid_shares(self) -> int:
        return sum(self.counts[kind] for kind in ("duplicate", "low_difficulty", "malformed"))


@contextmanager
def running(command: list[str], **options: Any) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def status_at(port: int) -> dict[str, Any]:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/status", timeout=10) as reply:
        return dict(json.load(reply))


def wait_for_first_share(log: Path, miner: "subprocess.Popen[str]") -> None:
    deadline = time.monotonic() + 60
    while "accepted:" not in log.read_text():
        if miner.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"no share was answered:\n{log.read_text()}")
        time.sleep(0.005)


def mine(programs: Programs, algorithm: str, hashes_per_share: float, seconds: float,
         pool_options: Sequence[object] = (), miner_options: Sequence[object] = (),
         program: str = "lodeminer") -> Run:
    """Mines for `seconds` from the first share on. The early usage is taken a quarter of the way in."""
    serve = programs.command("loopback_pool", "-a", algorithm, "--hashes-per-share", hashes_per_share,
                             *pool_options)
    port = free_port()
    with running(serve, stdout=subprocess.PIPE) as pool, tempfile.TemporaryDirectory() as scratch:
        assert pool.stdout is not None
        url = pool.stdout.readline().strip()
        command = programs.command(program, "-a", algorithm, "-o", url, "-u", "measure", "-p", "x", "-b", 0,
                                   "--http", port, "--block-dir", scratch, *miner_options)
        log = Path(scratch, "log")
        started = time.monotonic()
        with log.open("w") as sink, running(command, stdout=sink) as miner:
            wait_for_first_share(log, miner)
            first_share = time.monotonic() - started
            time.sleep(seconds / 4)
            early = usage_of(miner.pid)
            time.sleep(seconds * 3 / 4)
            late = usage_of(miner.pid)
            status = status_at(port)
        pool.terminate()
        return Run(first_share, early, late, status, json.loads(pool.stdout.readline()))
