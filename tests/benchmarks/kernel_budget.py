"""Fails when a kernel starts to spill or its instruction count jumps, which needs no card to tell."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

Counts = dict[str, dict[str, int]]

# RTX 30 and 40, the H100 and H200, and RTX 50.
ARCHITECTURES = ("sm_86", "sm_90", "sm_120")
BUDGET = Path(__file__).with_suffix(".json")
# Either way: a fall left unrecorded would hide the next rise.
TOLERANCE = 0.02


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def short_name(symbol: str) -> str:
    name = output_of("c++filt", "--no-params", symbol).strip()
    return re.sub(r"\(anonymous namespace\)::|\w+::|\(\w+\)", "", re.sub(r"\((\w+::)+", "(", name))


def count_instructions(program: str, architecture: str) -> Counts:
    counts: Counts = {}
    listing = output_of("cuobjdump", "--dump-sass", "-arch", architecture, program)
    for kernel in listing.split("Function : ")[1:]:
        opcodes = re.findall(r"^\s+/\*[0-9a-f]+\*/\s+(?:@\S+ )?(\w+)", kernel, re.MULTILINE)
        counts[f"{architecture} {short_name(kernel.split()[0])}"] = {
            "instructions": len(opcodes) - opcodes.count("NOP"),
            "spills": opcodes.count("LDL") + opcodes.count("STL"),
        }
    return counts


def complaints(budget: Counts, counts: Counts) -> Iterator[str]:
    for name in sorted(budget.keys() ^ counts.keys()):
        yield f"{name}: {'is gone' if name in budget else 'has no budget'}"
    for name in sorted(budget.keys() & counts.keys()):
        was, now = budget[name], counts[name]
        if now["spills"] > was["spills"]:
            yield f"{name}: {now['spills']} local-memory instructions, up from {was['spills']}"
        if abs(now["instructions"] / was["instructions"] - 1) > TOLERANCE:
            yield f"{name}: {now['instructions']} instructions, where it had {was['instructions']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help=f"built for {', '.join(ARCHITECTURES)}, as by the preset ci")
    parser.add_argument("--record", action="store_true", help="accept the present counts")
    options = parser.parse_args()

    counts: Counts = {}
    for architecture in ARCHITECTURES:
        counts |= count_instructions(options.program, architecture)
    if options.record:
        BUDGET.write_text(json.dumps(counts, indent=2, sort_keys=True) + "\n")
    found = list(complaints(json.loads(BUDGET.read_text()), counts))
    if found:
        sys.exit("\n".join([*found, "If that is meant, measure it on a card and run this with --record."]))
    print(f"{len(counts)} kernels are within their budgets.")


if __name__ == "__main__":
    main()
