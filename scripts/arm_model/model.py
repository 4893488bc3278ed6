# SPDX-License-Identifier: Apache-2.0
"""Turns the plugin's traces into cycles of a Neoverse N1, and prints a table as Markdown."""

import argparse
import re
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

DISASSEMBLER = ["llvm-mc-19", "--disassemble", "-triple=aarch64", "-mcpu=neoverse-n1"]
ANALYSER = ["llvm-mca-19", "-mtriple=aarch64", "-mcpu=neoverse-n1", "-iterations=1"]
ANALYSER += ["-all-views=false", "-summary-view", "-skip-unsupported-instructions=any"]


class Trace(NamedTuple):
    instructions: int
    stretches: list[list[str]]  # Of hexadecimal words.


def read_traces(path: Path) -> dict[str, Trace]:
    lines = (line.split("\t") for line in path.read_text().splitlines())
    return {
        name: Trace(int(count), [stretch.split() for stretch in stretches if stretch])
        for name, count, *stretches in lines
    }


def output_of(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def assembly_of(trace: Trace) -> list[str]:
    """The text of each stretch. llvm-mca would charge a call 100 cycles for the function's body,
    which a trace already holds, so calls and returns become instructions that do nothing."""
    words = list({word for stretch in trace.stretches for word in stretch})
    listed = " ".join(hex(byte) for word in words for byte in bytes.fromhex(word)[::-1])
    text = re.sub(r"(?m)^\t(bl|blr|ret)\b.*", "\tnop", output_of(DISASSEMBLER, listed))
    line_of = dict(zip(words, re.findall(r"(?m)^\t[a-z].*\n", text), strict=True))
    return ["".join(line_of[word] for word in stretch) for stretch in trace.stretches]


def cycles_of(trace: Trace) -> float:
    """All instructions, at the mean cycles for one in the stretches."""
    regions = (f"// LLVM-MCA-BEGIN\n{text}// LLVM-MCA-END\n" for text in assembly_of(trace))
    report = output_of(ANALYSER, "".join(regions))
    counts = re.findall(r"Instructions: +(\d+)\nTotal Cycles: +(\d+)", report)
    return trace.instructions * statistics.mean(int(c) / int(n) for n, c in counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ours", type=Path)
    parser.add_argument("stock", type=Path)
    args = parser.parse_args()
    stock = read_traces(args.stock)
    print("Thousands of instructions, and of modelled cycles of a Neoverse N1.\n")
    print("| Row | oclfeat: instructions | Cycles | OpenCV: instructions | Cycles | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, ours in read_traces(args.ours).items():
        cycles = cycles_of(ours)
        cells = [f"{ours.instructions / 1e3:,.0f}", f"{cycles / 1e3:,.0f}"]
        if name in stock:
            theirs = cycles_of(stock[name])
            cells += [f"{stock[name].instructions / 1e3:,.0f}", f"{theirs / 1e3:,.0f}"]
            cells.append(f"{cycles / theirs:.2f}")
        else:
            cells += ["-"] * 3
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
