#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Times convolve 5x5 on a stack of float planes beside PyTorch's conv2d, in microseconds a call."""

import argparse
import itertools
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import oclfeat
import torch
from helpers import Array, figure, print_row

PLANES, SIDE = 256, 128
COPIES = 8  # Calls rotate over so many sources, so that no cache holds them.


def measure(
    call: Callable[[Any], Any], sources: list[Any], finish: Callable[[], None]
) -> tuple[list[str], Any]:
    """The median time in a batch of 64 calls, and alone with its wait; and the last result."""
    turns = itertools.cycle(sources)
    last = None

    def batch(calls: int) -> float:
        nonlocal last
        start = time.perf_counter()
        for _ in range(calls):
            last = call(next(turns))
        finish()
        return (time.perf_counter() - start) / calls

    batch(64)
    streamed = statistics.median(batch(64) for _ in range(5))
    alone = statistics.median(batch(1) for _ in range(31))
    return [figure(streamed), figure(alone)], last


def report(name: str, cells: list[str], result: Array, expected: Array) -> None:
    if not np.allclose(
        result.reshape(expected.shape), expected, rtol=0, atol=2e-5 * expected.max()
    ):
        sys.exit(f"{name}: the answer is not that of oclfeat's CPU path")
    print_row(name, *cells)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    chosen = [device for device in oclfeat.devices() if device.chosen]
    if not chosen or not torch.cuda.is_available():
        sys.exit("This needs an OpenCL device, and a GPU for PyTorch")
    rng = np.random.default_rng(1)
    stack = rng.random((PLANES, SIDE, SIDE, 1), np.float32)
    kernel = rng.random((5, 5), np.float32)
    # Zeros are the border that conv2d has without another pass.
    ours = partial(oclfeat.convolve, ddepth=-1, kernel=kernel, borderType=oclfeat.BORDER_CONSTANT)

    oclfeat.setStrict(True)
    print(f"{chosen[0].name}; PyTorch {torch.__version__} on {torch.cuda.get_device_name()}\n")
    print_row(f"{PLANES} planes of {SIDE}x{SIDE}", "In a batch", "Alone")
    print("|---|--:|--:|")
    image = stack.reshape(2048, -1)
    for name, array in [("oclfeat, a stack", stack), ("oclfeat, as one image", image)]:
        cells, result = measure(
            ours, [oclfeat.upload(array) for _ in range(COPIES)], oclfeat.finish
        )
        report(name, cells, result.get(), np.asarray(ours(array)))

    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    for name, groups in [("PyTorch, a batch", 1), ("PyTorch, as channels", PLANES)]:
        planes = torch.from_numpy(stack).reshape(-1, groups, SIDE, SIDE)
        weights = torch.from_numpy(kernel).repeat(groups, 1, 1, 1).cuda()
        theirs = partial(torch.nn.functional.conv2d, weight=weights, padding=2, groups=groups)
        cells, result = measure(
            theirs, [planes.cuda() for _ in range(COPIES)], torch.cuda.synchronize
        )
        report(name, cells, result.cpu().numpy(), np.asarray(ours(stack)))


if __name__ == "__main__":
    main()
