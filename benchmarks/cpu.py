#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Sweeps the CPU path beside the installed cv2 on one thread, and prints a table as Markdown.

Times are the least microseconds of a call. A * marks an answer that is not cv2's.
"""

import argparse
import ast
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import cv2
import oclfeat
from cpu_cases import TINY, Case, Inputs, cases
from helpers import figure, print_row

sys.path.append(str(Path(__file__).resolve().parents[1] / "samples/python"))
from picture_file import read_picture

Call = Callable[[], object]
SHORTEST_BATCH = 2e-4  # Seconds. Reading the clock takes about a thousandth of that.
FEWEST_ROUNDS = 2


class Row(NamedTuple):
    case: Case
    ours: float
    theirs: float
    agrees: bool


def calls_of(code: str, modules: Sequence[ModuleType], inputs: Inputs) -> list[Call]:
    """The code as a function for each module. All read the same arrays, and a detector or the like
    is made only once, as in a program that works on many frames."""
    receiver, separator, method = code.rpartition(").")
    names = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    arrays = {name: inputs.named(name) for name in names if not hasattr(cv2, name)}
    calls = []
    for module in modules:
        scope = {name: getattr(module, name) for name in names - arrays.keys()} | arrays
        if separator:
            scope["kept"] = eval(f"{receiver})", scope)
        calls.append(eval(f"lambda: {'kept.' if separator else ''}{method}", scope))
    return calls


def seconds_of(call: Call, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    return (time.perf_counter() - start) / count


def least_seconds(calls: Sequence[Call], budget: float) -> list[float]:
    """The calls take turns, so that a slow spell of the machine is shared among them."""
    end = time.perf_counter() + budget
    least = [seconds_of(call, 1) for call in calls]
    rounds = 1
    while rounds < FEWEST_ROUNDS or time.perf_counter() < end:
        for index, call in enumerate(calls):
            count = 1 + int(SHORTEST_BATCH / max(least[index], 1e-7))
            least[index] = min(least[index], seconds_of(call, count))
        rounds += 1
    return least


def answer_without_ipp(call: Call) -> object:
    """That is the answer which oclfeat promises."""
    used = cv2.ipp.useIPP()
    cv2.ipp.setUseIPP(False)
    answer = call()
    cv2.ipp.setUseIPP(used)
    return answer


def measure(case: Case, inputs: Inputs, budget: float) -> Row:
    ours, theirs = calls_of(case.call, (oclfeat, cv2), inputs)
    agrees = case.check(ours(), answer_without_ipp(theirs))
    our_seconds, their_seconds = least_seconds((ours, theirs), budget)
    return Row(case, our_seconds, their_seconds, agrees)


def print_table(rows: Iterable[Row]) -> list[Row]:
    """Prints each row as it comes, and returns them all."""
    print("| Call | Size | oclfeat | `cv2` | Ratio |\n|---|---|--:|--:|--:|")
    printed = []
    for row in rows:
        ratio = f"{row.ours / row.theirs:.2f}{'' if row.agrees else ' *'}"
        print_row(f"`{row.case.call}`", row.case.size, figure(row.ours), figure(row.theirs), ratio)
        printed.append(row)
    return printed


def print_summary(rows: Sequence[Row]) -> None:
    mean = statistics.geometric_mean(row.ours / row.theirs for row in rows)
    slower = [row for row in rows if row.ours > row.theirs]
    print(f"\nThe ratios' geometric mean is {mean:.2f}. Slower: {len(slower)} of {len(rows)} rows.")
    if slower:
        print()
        print_table(sorted(slower, key=lambda row: row.theirs / row.ours))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="a detailed colour photograph")
    parser.add_argument("--rows", default="", metavar="REGEX", help="to find in 'CALL SIZE'")
    parser.add_argument("--budget", type=float, default=0.2, help="seconds a row (%(default)s)")
    args = parser.parse_args()
    try:
        chosen = [case for case in cases() if re.search(args.rows, f"{case.call} {case.size}")]
    except re.error as error:
        parser.error(f"--rows: {error}")
    if not chosen:
        parser.error("--rows: no row matches")
    picture = read_picture(args.picture, cv2.IMREAD_COLOR)

    @cache
    def inputs_at(size: str) -> Inputs:
        return Inputs(picture, *map(int, (size or TINY).split("x")))

    for module in (oclfeat, cv2):
        module.setNumThreads(1)
        module.ocl.setUseOpenCL(False)
    ipp = cv2.ipp.getIppVersion() if cv2.ipp.useIPP() else "no IPP"
    print(f"oclfeat {oclfeat.__version__}; cv2 {cv2.__version__}, {ipp}\n")
    rows = print_table(measure(case, inputs_at(case.size), args.budget) for case in chosen)
    print_summary(rows)
    if wrong := [f"{row.case.call} {row.case.size}" for row in rows if not row.agrees]:
        sys.exit("\n".join(["These answers are not cv2's:", *wrong]))


if __name__ == "__main__":
    main()
