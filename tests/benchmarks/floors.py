"""Each kernel's time beside the least that its executed instructions allow, as Nsight Compute counts them."""

import csv
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rig import Programs

# For each unit: its counter, and how many of those events a multiprocessor manages in a clock.
UNITS = {
    "integer": ("sm__inst_executed_pipe_alu.sum", 2),
    "multiply": ("sm__inst_executed_pipe_fmaheavy.sum", 2),
    "shared memory": ("l1tex__data_pipe_lsu_wavefronts.sum", 1),
    "issue": ("sm__inst_executed.sum", 4),
}
MULTIPROCESSORS = "device__attribute_multiprocessor_count"
KILOHERTZ = "device__attribute_clock_rate"


@dataclass
class Row:
    owner: str  # an algorithm, or "stage"
    kernel: str
    stages: str
    nanoseconds: float
    busy: dict[str, float] = field(default_factory=dict)  # nanoseconds for each unit; empty if not counted


def floor_of(rows: Iterable[Row]) -> tuple[str, float] | None:
    """The busiest unit over all these rows, and its time."""
    total: Counter[str] = Counter()
    for row in rows:
        total.update(row.busy)
    return total.most_common(1)[0] if total else None


def rows_in(output: str) -> list[list[str]]:
    return [line.split("\t")[1:] for line in output.splitlines() if line.startswith("row\t")]


def busy_times(programs: Programs, names: Sequence[str]) -> list[dict[str, float]]:
    metrics = ",".join([counter for counter, _ in UNITS.values()] + [MULTIPROCESSORS, KILOHERTZ])
    with tempfile.NamedTemporaryFile("r") as report:
        output = subprocess.run(
            ["ncu", "--clock-control", "none", "--cache-control", "none", "--metrics", metrics, "--csv",
             "--page", "raw", "--print-units", "base", "--log-file", report.name,
             *programs.command("stage-benchmark", "--once", *names)],
            capture_output=True, text=True, check=True).stdout
        kernels = list(csv.DictReader(line for line in report if line.startswith('"')))[1:]

    rows = iter(rows_in(output))
    times = []
    busy = dict.fromkeys(UNITS, 0.0)
    for kernel in kernels:
        number = {name: float(kernel[name].replace(",", "")) for name in metrics.split(",")}
        if "end_of_row" not in kernel["Kernel Name"]:
            clocks_per_nanosecond = number[MULTIPROCESSORS] * number[KILOHERTZ] / 1e6
            for unit, (counter, per_clock) in UNITS.items():
                busy[unit] += number[counter] / per_clock / clocks_per_nanosecond
            continue
        row = next(rows)
        if row != ["-"]:
            times.append({unit: time / float(row[3]) for unit, time in busy.items()})
        busy = dict.fromkeys(UNITS, 0.0)
    return times


def measure_rows(programs: Programs, names: Sequence[str]) -> list[Row]:
    rows = [Row(owner, kernel, stages, float(nanoseconds))
            for owner, kernel, stages, _, nanoseconds in rows_in(programs.output("stage-benchmark", *names))]
    try:
        for row, busy in zip(rows, busy_times(programs, names), strict=True):
            row.busy = busy
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"No floors, because ncu could not count instructions: {error}", file=sys.stderr)
    return rows
