#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Times the Python package beside the installed cv2, and prints microseconds a call as Markdown."""

import argparse
import itertools
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import cv2
import oclfeat
from helpers import Array, figure, print_row, top_left
from oclfeat._check import bits_of

sys.path.append(str(Path(__file__).resolve().parents[1] / "samples/python"))
from picture_file import read_picture

# Given cv2 or oclfeat, and an image of that module's kind, this makes the call to time.
Row = Callable[[ModuleType, Any], Callable[[], object]]
ARRAYS = ", `arrays=True`"  # Ends the name of a row that cv2 lacks.

ROWS: dict[str, Row] = {
    "`GaussianBlur` 7x7": lambda m, image: lambda: m.GaussianBlur(image, (7, 7), 2),
    "`cornerHarris`, block 3": lambda m, image: lambda: m.cornerHarris(image, 3, 3, 0.04),
    "`FAST`, threshold 20": lambda m, i: partial(m.FastFeatureDetector_create(20).detect, i),
    "`FAST`" + ARRAYS: lambda m, i: partial(
        m.FastFeatureDetector_create(20).detect, i, arrays=True
    ),
    "`goodFeaturesToTrack`, 1000": lambda m, i: lambda: m.goodFeaturesToTrack(i, 1000, 0.01, 10),
    "`ORB`, 1,000": lambda m, image: partial(m.ORB_create(1000).detectAndCompute, image, None),
    "`ORB`" + ARRAYS: lambda m, i: partial(
        m.ORB_create(1000).detectAndCompute, i, None, arrays=True
    ),
}


def microseconds(call: Callable[[], object], finish: Callable[[], None]) -> str:
    """The median of 5 batches, each of up to 64 calls or 50 ms, and ended by one wait."""

    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        finish()
        return (time.perf_counter() - start) / calls

    batch(1)
    calls = max(1, min(64, int(0.05 / batch(1))))
    batch(calls)
    return figure(statistics.median(batch(calls) for _ in range(5)))


def time_calls(picture: Array, width: int, height: int) -> None:
    image = top_left(picture, width, height)
    for name, row in ROWS.items():
        cells, answers = [], set()
        for given, offloads in [(oclfeat.upload(image), False), (image, True), (image, False)]:
            oclfeat.setOffload(offloads)
            call = row(oclfeat, given)
            answers.add(bits_of(call()))
            is_idle = offloads and oclfeat.lastBackend() != oclfeat.BACKEND_OPENCL
            cells.append("" if is_idle else microseconds(call, oclfeat.finish))
        if len(answers) > 1:
            sys.exit(f"{name}: the device's answer is not the CPU's")
        for theirs in [cv2.UMat(image), image]:  # type: ignore[call-overload, unused-ignore]
            is_ours = name.endswith(ARRAYS)
            cells.append("" if is_ours else microseconds(row(cv2, theirs), cv2.ocl.finish))
        print_row(f"{width}x{height}", name, *cells)


def time_tracker(frames: Sequence[Array]) -> None:
    """Single calls, on the frames played forth and back."""
    pinned = [oclfeat.pinnedArray(frame.shape) for frame in frames]
    for to, frame in zip(pinned, frames, strict=True):
        to[...] = frame
    order = [*range(len(frames)), *range(len(frames) - 2, 0, -1)]
    cells, answers = [], set()
    for images, uses_device in [(frames, True), (pinned, True), (frames, False)]:
        oclfeat.setUseOpenCL(uses_device)
        tracker, seconds, results = oclfeat.FeatureTracker.create(), [], []
        for index in itertools.islice(itertools.cycle(order), 1200):
            start = time.perf_counter()
            tracks = tracker.track(images[index])
            seconds.append(time.perf_counter() - start)
            results.append(tracks)
        on_device = oclfeat.lastBackend() == oclfeat.BACKEND_OPENCL
        cells.append(figure(statistics.median(seconds[200:])) if on_device == uses_device else "-")
        answers.add(b"".join(tracks.point.tobytes() for tracks in results))
    oclfeat.setUseOpenCL(True)
    if len(answers) > 1:
        sys.exit("FeatureTracker: the device's tracks are not the CPU's")
    print_row("{1}x{0}".format(*frames[0].shape), *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="a detailed photograph")
    parser.add_argument("sequences", type=Path, nargs="*", help="folders of PNG frames to track")
    args = parser.parse_args()
    picture = read_picture(args.picture)
    sequences = [list(map(read_picture, sorted(one.glob("*.png"))[:64])) for one in args.sequences]
    for folder, frames in zip(args.sequences, sequences, strict=True):
        if len(frames) < 2:
            sys.exit(f"{folder}: holds fewer than two PNG frames")
    chosen = [device for device in oclfeat.devices() if device.chosen]
    if not chosen:
        sys.exit("No OpenCL device is chosen; see python -m oclfeat")

    oclfeat.setStrict(True)
    print(f"{chosen[0].name}, driver {chosen[0].driver}; cv2 {cv2.__version__}\n")
    print_row("Size", "Call", "`UMat`", "Array, offloaded", "Array", "`cv2.UMat`", "`cv2`, array")
    print("|---|---|--:|--:|--:|--:|--:|")
    for size in [(752, 480), (3840, 2160)]:
        time_calls(picture, *size)
    if sequences:
        print("\n| `FeatureTracker` | From an array | From a pinned array | On the CPU |")
        print("|---|--:|--:|--:|")
    for frames in sequences:
        time_tracker(frames)


if __name__ == "__main__":
    main()
