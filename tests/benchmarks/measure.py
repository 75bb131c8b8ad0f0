"""Measures the miner on the first card, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from floors import Row, floor_of, measure_rows
from rig import Programs, mine

Cells = Sequence[str]
MAIN_ALGORITHMS = ["skein", "whirlpoolx", "zr5", "phi", "phi2"]


def print_table(heads: Cells, rows: Iterator[Cells]) -> None:
    print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for cells in rows:
        print(f"| {' | '.join(cells)} |", flush=True)


def mega(rate: float | None) -> str:
    if rate is None:
        return "-"
    return f"{rate / 1e6:,.{0 if rate >= 1e9 else 1 if rate >= 1e7 else 3}f}"


def all_algorithms(programs: Programs) -> list[str]:
    return [line.split()[0] for line in programs.output("lodeminer", "--list-algos").splitlines()[1:]]


def benchmark(programs: Programs, algorithm: str, seconds: float, *options: object) -> list[dict[str, Any]]:
    report = programs.output("lodeminer", "--benchmark", "-a", algorithm, "-d", 0, "--json",
                             "--time-limit", seconds, *options)
    return [{"rate": result["hashes_per_second"], **result} for result in json.loads(report)["results"]]


def stage_table(rows: list[Row]) -> Iterator[Cells]:
    for row in rows:
        unit, floor = floor_of([row]) or ("-", None)
        yield [row.owner, row.stages, row.kernel, f"{row.nanoseconds:.3f}", f"{floor:.3f}" if floor else "-",
               unit]


def rate_table(programs: Programs, algorithms: Sequence[str], rows: list[Row],
               seconds: int) -> Iterator[Cells]:
    for algorithm in algorithms:
        plain, *variants = benchmark(programs, algorithm, seconds)
        unit, floor = floor_of(row for row in rows if row.owner == algorithm) or ("-", None)
        pooled = mine(programs, algorithm, plain["rate"] / 2, seconds, miner_options=["-d", 0])
        if pooled.invalid_shares > 0:
            raise RuntimeError(f"{algorithm}: {pooled.counts}")
        yield [algorithm, mega(plain["rate"]), f"{100 * pooled.rate / plain['rate']:.1f}%",
               f"{plain['watts'] or '-'}", mega(plain["hashes_per_joule"]),
               mega(1e9 / floor if floor else None), unit]
        for variant in variants:
            yield [f"{algorithm}, {variant['variant']}", mega(variant["rate"]), "",
                   f"{variant['watts'] or '-'}", mega(variant["hashes_per_joule"]), "", ""]


def geforce_table(programs: Programs, algorithms: Sequence[str], seconds: int) -> Iterator[Cells]:
    for algorithm in algorithms:
        runs = [benchmark(programs, algorithm, seconds, "--shared-memory-limit", limit) for limit in (99, 64)]
        yield [algorithm, *(mega(results[0]["rate"]) for results in runs)]


def host_table(programs: Programs, algorithms: Sequence[str]) -> Iterator[Cells]:
    for algorithm in algorithms:
        start = mine(programs, algorithm, 1e5, 0.3, miner_options=["-d", 0])
        # Long enough to take in a reading of the sensors.
        run = mine(programs, algorithm, start.rate, 7, miner_options=["-d", 0])
        median, worst = programs.output("switch-benchmark", algorithm).split()
        yield [algorithm, f"{start.seconds_to_first_share:.2f} s", f"{median} ms, {worst} ms",
               f"{run.core_percent:.2f}%", f"{run.late.resident_mb:.0f} MB"]


def scan_seconds(programs: Programs, algorithm: str, nonces: int, *options: object) -> str:
    flagged_header = "01800000" + "5a" * 68 + "ffff001d" + "00" * 4
    started = time.monotonic()
    programs.output("lodeminer", "-a", algorithm, "-d", 0, "--scan", flagged_header,
                    "--nonces", f"0-{nonces - 1}", *options)
    return f"{time.monotonic() - started:.2f} s"


def scan_cases(programs: Programs) -> Iterator[Cells]:
    yield ["`--scan`, skein, 1,000 nonces", scan_seconds(programs, "skein", 1000)]
    yield ["`--scan`, skein, all nonces", scan_seconds(programs, "skein", 2**32)]
    yield ["`--scan`, whirlpoolx, all nonces", scan_seconds(programs, "whirlpoolx", 2**32)]
    for count in (1, 2000):
        with tempfile.NamedTemporaryFile("w") as file:
            file.write("".join(random.Random(index).randbytes(500).hex() + "\n" for index in range(count)))
            file.flush()
            yield [f"`--scan`, zr5, 2^28 nonces, transactions: {count:,}",
                   scan_seconds(programs, "zr5", 2**28, "--txs", file.name)]


def pool_cases(programs: Programs) -> Iterator[Cells]:
    rate = benchmark(programs, "whirlpoolx", 3)[0]["rate"]
    distant_node = ["--http", "--latency-ms", 50]
    cases: list[tuple[str, float, Sequence[object], Sequence[object]]] = [
        ("getwork, 50 ms away", 4, distant_node, []),
        ("solo, 50 ms away", 4, distant_node, ["--coinbase-addr", "x"]),
        ("1,000 shares a second", 1000, [], []),
    ]
    for name, shares_per_second, pool_options, miner_options in cases:
        run = mine(programs, "whirlpoolx", rate / shares_per_second, 3, pool_options,
                   ["-d", 0, *miner_options])
        yield [f"whirlpoolx, {name}", f"{100 * run.rate / rate:.1f}% of the benchmark, "
               f"{run.core_percent:.1f}% of a core, {run.invalid_shares} invalid"]

    upsets = ["--job-ms", 2000, "--difficulty-ms", 3000, "--disconnect-ms", 5000]
    run = mine(programs, "whirlpoolx", rate / 1500, 18, upsets, ["-d", 0])
    credited = run.counts["credited_hashes"] / run.counts["seconds"]
    yield ["Soak: a job every 2 s, a difficulty every 3 s, a disconnect every 5 s",
           f"{run.counts['accepted']:,} shares, {run.invalid_shares} invalid, {run.counts['stale']} stale, "
           f"credited {100 * credited / run.rate:.1f}% of the displayed rate, "
           f"resident {run.early.resident_mb:.1f} then {run.late.resident_mb:.1f} MB"]


def other_cases(programs: Programs) -> Iterator[Cells]:
    median, worst = programs.output("switch-benchmark", *MAIN_ALGORITHMS).split()
    yield ["Change of algorithm", f"median {median} ms, worst {worst} ms"]
    for algorithm, intensity in (("skein", 20), ("whirlpoolx", 22), ("zr5", 17)):
        rate = benchmark(programs, algorithm, 1, "-i", intensity)[0]["rate"]
        yield [f"{algorithm}, `-i {intensity}`",
               f"{mega(rate)} MH/s, {2**intensity / rate * 1e3:.2f} ms a batch"]
    yield from scan_cases(programs)
    yield from pool_cases(programs)
    for gpus in (1, 16):
        os.environ["LODEMINER_PRETEND_GPUS"] = str(gpus)
        run = mine(programs, "skein", 1e5, 2, program="lodeminer-pretend")
        yield [f"skein on {os.cpu_count()} cores, pretend GPUs: {gpus}",
               f"{mega(run.rate)} MH/s, {run.late.resident_mb:.0f} MB resident, {run.invalid_shares} invalid"]


def main() -> None:
    tables = ["stages", "rates", "geforce", "host", "cases"]
    parser = argparse.ArgumentParser(prog="scripts/measure", description=__doc__)
    parser.add_argument("--programs", type=Path, default=Path("build"), help="where the built programs are")
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    parser.add_argument("--seconds", type=int, default=3, help="for each rate")
    parser.add_argument("-a", "--algorithms", nargs="+", metavar="ALGO")
    options = parser.parse_args()
    programs = Programs(options.programs)
    # Names the cards, or says why there is none.
    if subprocess.run(programs.command("lodeminer", "-n")).returncode != 0:
        sys.exit(1)

    rows = measure_rows(programs, options.algorithms or []) if "stages" in options.tables else []
    if rows:
        print_table(["Of", "Stages", "Kernel", "ns", "Floor, ns", "Busiest unit"], stage_table(rows))
    if "rates" in options.tables:
        print_table(["Algorithm", "MH/s", "On a pool", "Watts", "MH/J", "Ceiling, MH/s", "Busiest unit"],
                    rate_table(programs, options.algorithms or all_algorithms(programs), rows,
                               options.seconds))
    if "geforce" in options.tables:
        print_table(["Algorithm", "99 KB, MH/s", "64 KB, MH/s"],
                    geforce_table(programs, options.algorithms or all_algorithms(programs), options.seconds))
    if "host" in options.tables:
        print_table(["Algorithm", "Start to first share", "New job: median, worst", "Of a core", "Resident"],
                    host_table(programs, options.algorithms or MAIN_ALGORITHMS))
    if "cases" in options.tables:
        print_table(["Case", "Result"], other_cases(programs))


if __name__ == "__main__":
    main()
