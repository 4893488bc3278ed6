# SPDX-License-Identifier: Apache-2.0
"""Runs each kind of operation on the chosen device and on the CPU, and compares the bits."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

import oclfeat

Image = TypeVar("Image", NDArray[Any], oclfeat.UMat)
Step = Callable[[Any, Any], object]


def _frames() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Two views, a few pixels apart, of noisy blocks."""
    random = np.random.default_rng(1)
    blocks = np.kron(random.integers(0, 224, (31, 41)), np.ones((8, 8), int))
    scene = (blocks + random.integers(0, 32, blocks.shape)).astype(np.uint8)
    return scene[:240, :320].copy(), scene[2:242, 3:323].copy()


def _points() -> NDArray[np.float32]:
    return np.mgrid[24:216:16, 24:216:16].T.reshape(-1, 2).astype(np.float32)


def _match(first: Image, second: Image) -> object:
    orb = oclfeat.ORB.create()
    rows = (orb.detectAndCompute(image, None)[1] for image in (first, second))
    return oclfeat.BFMatcher(oclfeat.NORM_HAMMING).knnMatch(next(rows), next(rows), 2)


def _track(first: Image, second: Image) -> object:
    tracker = oclfeat.FeatureTracker.create()
    return tracker.track(first), tracker.track(second)


_STOP = (oclfeat.TERM_CRITERIA_COUNT, 20, 0)
STEPS: dict[str, Step] = {
    "convolve": lambda a, _: oclfeat.convolve(a, -1, [[-2, -1, 0], [-1, 1, 1], [0, 1, 2]]),
    "GaussianBlur": lambda a, _: oclfeat.GaussianBlur(a, (7, 7), 2),
    "buildPyramid": lambda a, _: oclfeat.buildPyramid(a, 3),
    "cornerHarris": lambda a, _: oclfeat.cornerHarris(a, 3, 3, 0.04),
    "createCLAHE": lambda a, _: oclfeat.createCLAHE(3).apply(a),
    "FAST": lambda a, _: oclfeat.FAST(a, 20),
    "goodFeaturesToTrack": lambda a, _: oclfeat.goodFeaturesToTrack(a, 200, 0.01, 10),
    "cornerSubPix": lambda a, _: oclfeat.cornerSubPix(a, _points(), (3, 3), (-1, -1), _STOP),
    "calcOpticalFlowPyrLK": lambda a, b: oclfeat.calcOpticalFlowPyrLK(a, b, _points(), None),
    "ORB": lambda a, _: oclfeat.ORB.create().detectAndCompute(a, None),
    "BFMatcher": _match,
    "FeatureTracker": _track,
}


def bits_of(result: object) -> bytes:
    """Any call's result, in a form that is equal only if every bit of it is."""
    if isinstance(result, oclfeat.UMat):
        result = result.get()
    elif isinstance(result, oclfeat.KeyPoint):
        result = (result.pt, result.size, result.angle, result.response, result.octave)
    elif isinstance(result, oclfeat.DMatch):
        result = (result.queryIdx, result.trainIdx, result.distance)
    if isinstance(result, np.ndarray):
        return repr(result.shape).encode() + result.tobytes()
    if isinstance(result, Iterable):
        return b",".join(map(bits_of, result))
    return repr(result).encode()


def why_not_on_device() -> str:
    """The library's reason and advice, if a call gets no device. This turns strict mode on."""
    oclfeat.setStrict(True)  # It raises where it would log.
    try:
        oclfeat.pyrDown(oclfeat.upload(_frames()[0]))
    except oclfeat.error as error:
        return oclfeat.lastFallbackReason() or str(error)
    return ""


def fault_of(step: Step) -> str | None:
    """What is wrong with the device's answer, if anything. This turns strict mode on."""
    frames = _frames()
    oclfeat.setStrict(True)
    # With the device on, the tracker would take arrays to it.
    oclfeat.setUseOpenCL(False)
    expected = bits_of(step(*frames))
    oclfeat.setUseOpenCL(True)
    try:
        found = bits_of(step(*map(oclfeat.upload, frames)))
    except oclfeat.error as error:
        return f"did not run on the device: {error}"
    return None if found == expected else "DIFFERS from the CPU"
