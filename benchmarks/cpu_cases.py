# SPDX-License-Identifier: Apache-2.0
"""The calls that cpu.py sweeps, what they read, and how near to cv2's their answers must be."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from helpers import Array, top_left

# Says whether our answer is what docs/switching.md promises, given cv2's.
Check = Callable[[Any, Any], bool]


def table_of(result: object) -> Array:
    """An image as it is, and a list with a row for each keypoint or match."""
    if isinstance(result, cv2.KeyPoint):
        return np.array([[*result.pt, result.size, result.angle, result.response, result.octave]])
    if isinstance(result, cv2.DMatch):
        return np.array([[result.queryIdx, result.trainIdx, result.distance]])
    if isinstance(result, tuple | list):
        parts = [table for table in map(table_of, result) if table.size]
        return np.vstack(parts) if parts else np.empty(0)
    return np.empty(0) if result is None else np.asarray(result)


def exact(ours: object, theirs: object) -> bool:
    return np.array_equal(table_of(ours), table_of(theirs))


def close(ours: object, theirs: object) -> bool:
    """Integers within 1, and floats within 1e-5 of the peak for each of the two libraries."""
    a, b = table_of(ours), table_of(theirs)
    if a.shape != b.shape or a.dtype != b.dtype:
        return False
    bound = 2e-5 * cv2.norm(b, cv2.NORM_INF) if b.dtype.kind == "f" else 1
    return bool(cv2.norm(a, b, cv2.NORM_INF) <= bound)


def same_flow(ours: tuple[Array, ...], theirs: tuple[Array, ...]) -> bool:
    """OpenCV leaves the errors of lost points unwritten."""
    found = theirs[1] == 1
    return all(map(exact, (*ours[:2], ours[2][found]), (*theirs[:2], theirs[2][found])))


def same_corners(ours: object, theirs: object) -> bool:
    """A few may differ, where responses tie within the rounding of floats."""
    a, b = ({tuple(row.ravel()[:2]) for row in table_of(found)} for found in (ours, theirs))
    return max(len(a - b), len(b - a)) <= 1 + len(b) / 100


def as_many(ours: object, theirs: object) -> bool:
    """For a picture in which all responses tie."""
    return len(table_of(ours)) == len(table_of(theirs))


def same_refinement(ours: Array, theirs: Array) -> bool:
    return bool(np.mean(np.abs(ours - theirs).max(axis=-1) <= 0.01) >= 0.99)


def same_features(ours: tuple[Any, Array], theirs: tuple[Any, Array]) -> bool:
    """In any order. Without fused multiply-adds a rare bit of OpenCV's descriptors differs."""
    a, b = table_of(ours[0]), table_of(theirs[0])
    if not a.size or not b.size:
        return a.size == b.size
    first, second = np.lexsort(a.T), np.lexsort(b.T)
    return exact(a[first], b[second]) and np.mean(ours[1][first] != theirs[1][second]) < 1e-3


def same_keypoints(ours: object, theirs: object) -> bool:
    return sorted(table_of(ours).tolist()) == sorted(table_of(theirs).tolist())


# The type that a name stands for, and what the picture's bytes are multiplied by.
DEPTHS = {
    "u8": ("uint8", 1.0),
    "u16": ("uint16", 257.0),
    "s16": ("int16", 128.0),
    "f32": ("float32", 1 / 255),
    "f64": ("float64", 1 / 255),
}


class Inputs:
    """What the calls name, at one size. `dense9` stands for `dense(9)`, and so on."""

    def __init__(self, picture: Array, width: int, height: int) -> None:
        self.u8c3 = top_left(picture, width, height)
        self.u8 = cv2.cvtColor(self.u8c3, cv2.COLOR_BGR2GRAY)
        self.sharpen = np.array([[0, -1, 0], [-1, 5, -1], [0, -1, 0]], np.float32)
        self.stop = (cv2.TERM_CRITERIA_COUNT + cv2.TERM_CRITERIA_EPS, 30, 0.01)

    def named(self, name: str) -> object:
        if hasattr(self, name):
            return getattr(self, name)
        if found := re.fullmatch(r"(u8|u16|s16|f32|f64)(?:c(\d))?", name):
            return self.converted(found[1], int(found[2] or 1))
        stem = name.rstrip("0123456789")
        return getattr(self, stem)(int(name[len(stem) :]))

    def converted(self, depth: str, channels: int) -> Array:
        image = self.u8 if channels == 1 else np.dstack([self.u8c3, self.u8])[..., :channels]
        dtype, scale = DEPTHS[depth]
        return np.ascontiguousarray(image * scale, dtype)

    @cached_property
    def moved(self) -> Array:
        """The next frame of a camera that nears the picture, rolls and pans."""
        height, width = self.u8.shape
        motion = cv2.getRotationMatrix2D((width / 3, height / 3), 0.5, 1.01)
        return cv2.warpAffine(self.u8, motion, (width, height), borderMode=cv2.BORDER_REFLECT)

    @cached_property
    def moved_c3(self) -> Array:
        return np.roll(self.u8c3, (2, 3), (0, 1))

    @cached_property
    def noise(self) -> Array:
        height, width = self.u8.shape
        return np.random.default_rng(1).integers(0, 256, (height, width), np.uint8)

    @cached_property
    def flat(self) -> Array:
        return np.full_like(self.u8, 128)

    @cached_property
    def mask(self) -> Array:
        return self.chessboard(60)

    def chessboard(self, square: int) -> Array:
        y, x = np.indices(self.u8.shape) // square
        return np.array((x + y) % 2 * 255, np.uint8)

    def dense(self, side: int) -> Array:
        weights = np.random.default_rng(1).random((side, side), np.float32)
        return np.array(weights / weights.sum())

    def box(self, side: int) -> Array:
        return np.full((side, side), side**-2, np.float32)

    def disc(self, side: int) -> Array:
        inside = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
        return np.array(inside / inside.sum(), np.float32)

    def streak(self, side: int) -> Array:
        return np.eye(side, dtype=np.float32) / side

    def line(self, taps: int) -> Array:
        return cv2.getGaussianKernel(taps, taps / 5, cv2.CV_32F)

    def corners(self, count: int) -> Array:
        return cv2.goodFeaturesToTrack(self.u8, count, 0.001, 5)

    def scattered(self, count: int) -> Array:
        places = np.random.default_rng(1).random((count, 2)) * self.u8.shape[::-1]
        return np.array(places, np.float32)

    def keypoints(self, count: int) -> object:
        return cv2.ORB.create(count).detect(self.u8)

    def query(self, width: int) -> Array:
        """10,000 random descriptors of so many bytes."""
        return np.random.default_rng(1).integers(0, 256, (10000, width), np.uint8)

    def train(self, width: int) -> Array:
        return np.random.default_rng(2).integers(0, 256, (10000, width), np.uint8)

    def float_query(self, width: int) -> Array:
        return self.query(width).astype(np.float32)

    def float_train(self, width: int) -> Array:
        return self.train(width).astype(np.float32)

    def allow(self, percent: int) -> Array:
        """A mask for 800 by 800 descriptors."""
        return (np.random.default_rng(1).random((800, 800)) < percent / 100).astype(np.uint8)


# Each line is a call as Python code, in which {a|b} stands for a call with a and one with b.
TINY, SMALL, USUAL, HD, PHOTO = "32x32", "160x120", "752x480", "1920x1080", "4000x3000"
EVERY_SIZE = f"{TINY} {SMALL} {USUAL} {HD} {PHOTO}"
BORDERS = "borderType={BORDER_CONSTANT|BORDER_REPLICATE}"
CALLS: list[tuple[str, Check, str]] = [
    (EVERY_SIZE, exact, "filter2D(u8, -1, sharpen)"),
    (USUAL, exact, "filter2D({u8c3|u8c4|u16|s16}, -1, sharpen)"),
    (USUAL, exact, "filter2D(u8, {CV_16S|CV_32F|CV_64F}, sharpen)"),
    (USUAL, close, "filter2D({u8|u8c3|u16|f32|f32c3|f64}, -1, dense{3|5|9|15})"),
    (USUAL, close, "filter2D({u8|f32}, -1, {box5|box15|streak15|line9|line9.T})"),
    (USUAL, close, f"filter2D({{u8|f32}}, -1, dense5, {BORDERS})"),
    (TINY, close, "filter2D({u8|f32}, -1, dense{5|15})"),
    (SMALL, close, "filter2D({u8|f32}, -1, dense{15|31})"),
    (USUAL, close, "filter2D({u8|u8c3|u16|f32|f64}, -1, dense{21|31|63})"),
    (USUAL, close, "filter2D({u8|f32|u8c3}, CV_32F, {disc15|disc31|dense31})"),
    (HD, close, "filter2D({u8|f32}, -1, dense{11|15|21|31|127})"),
    (EVERY_SIZE, close, "sepFilter2D(u8, -1, line5, line5)"),
    (USUAL, close, "sepFilter2D({u8|u8c3|u16|f32|f64}, -1, line3, line3)"),
    (USUAL, close, "sepFilter2D({u8|u8c3|u16|f32|f64}, -1, line9, line9)"),
    (USUAL, close, "sepFilter2D({u8|f32}, {-1|CV_32F}, line31, line31)"),
    (USUAL, exact, "sepFilter2D(u8, {-1|CV_16S}, (-1, 0, 1), (1, 2, 1))"),
    (EVERY_SIZE, exact, "GaussianBlur(u8, (5, 5), 0)"),
    (USUAL, exact, "GaussianBlur({u8|u8c3|u8c4}, {(3, 3), 0|(7, 7), 2|(21, 21), 0|(0, 0), 10})"),
    (USUAL, exact, f"GaussianBlur({{u8c3|u8[9:-9, 9:-9]}}, (5, 5), {{0|1.5}}, {BORDERS})"),
    (USUAL, close, "GaussianBlur({u16|s16|f32|f32c3|f64}, {(3, 3)|(5, 5)|(11, 11)}, 1.5)"),
    (f"{TINY} {HD}", close, "GaussianBlur({u8c3|f32}, {(5, 5), 0|(0, 0), 3})"),
    (EVERY_SIZE, exact, "Sobel(u8, {-1|CV_16S|CV_64F}, 1, 0)"),
    (USUAL, exact, "Sobel({u8|u8c3}, {-1|CV_16S|CV_32F}, 0, 1, ksize={1|3|5})"),
    (USUAL, exact, "Sobel(u8, {CV_16S|CV_32F|CV_64F}, {1, 1|2, 0|1, 0, ksize=5|1, 0, ksize=7})"),
    (USUAL, close, "Sobel(u8, {-1|CV_16S|CV_32F}, 1, 0, scale=0.125, delta=128)"),
    (USUAL, close, "Sobel({u16|s16|f32|f32c3}, {-1|CV_64F}, 1, 0, ksize={3|5})"),
    (USUAL, close, "Sobel({u16, CV_32F|f64, -1}, {1, 0|0, 1})"),
    (f"{TINY} {USUAL}", close, "Scharr({u8, -1|u8, CV_16S|u8, CV_32F|f32, -1}, {1, 0|0, 1})"),
    (EVERY_SIZE, exact, "Laplacian(u8, {CV_16S|CV_64F})"),
    (USUAL, exact, "Laplacian({u8|u8c3}, {-1|CV_16S|CV_32F}, ksize={1|3|5})"),
    (USUAL, close, "Laplacian({u16|f32|f64}, -1, ksize={1|3|5})"),
    (EVERY_SIZE, exact, "pyrDown({u8|u8c3})"),
    (USUAL, exact, "pyrDown({u8c2|u8c4|u16|s16|u16c3|u8[1:, 1:]})"),
    (f"{TINY} {USUAL}", close, "pyrDown({f32|f32c3|f32c4|f64})"),
    (EVERY_SIZE, close, "cornerHarris(u8, 3, 3, 0.04)"),
    (USUAL, close, "cornerHarris({u8|f32}, {2, 3|5, 3|5, 5|7, 7|15, 3|3, -1}, 0.04)"),
    (USUAL, close, "cornerHarris({u8|f32}, {3, 9|15, 11|31, 5|101, 3}, 0.04)"),
    (f"{TINY} {USUAL}", close, "cornerMinEigenVal({u8|f32}, {3|7})"),
    (EVERY_SIZE, exact, "equalizeHist(u8)"),
    (USUAL, exact, "equalizeHist({noise|flat|chessboard40})"),
    (EVERY_SIZE, exact, "createCLAHE(3).apply(u8)"),
    (USUAL, exact, "createCLAHE({40|2, (2, 2)|2, (7, 7)|2, (32, 32)}).apply({u8|flat})"),
    (USUAL, exact, "createCLAHE(3).apply(u16)"),
    (EVERY_SIZE, exact, "FastFeatureDetector_create(40).detect(u8)"),
    (USUAL, exact, "FastFeatureDetector_create({10|20}, {True|False}).detect(u8)"),
    (SMALL, exact, "FastFeatureDetector_create(20, {True|False}).detect(noise)"),
    (USUAL, exact, "FastFeatureDetector_create(20).detect({u8c3|flat|chessboard40|u8, mask})"),
    (USUAL, exact, "FastFeatureDetector_create(20, True, {0|1}).detect(u8)"),
    (EVERY_SIZE, same_corners, "goodFeaturesToTrack(u8, 1000, 0.01, 10)"),
    (USUAL, same_corners, "goodFeaturesToTrack({u8|f32}, {25, 0.3, 7|0, 0.01, 0|0, 0.001, 3})"),
    (USUAL, same_corners, "goodFeaturesToTrack(u8, 150, 0.01, 30, {mask=mask|blockSize=7})"),
    (USUAL, same_corners, "goodFeaturesToTrack(u8, 500, 0.01, 10, useHarrisDetector=True)"),
    (USUAL, same_corners, "goodFeaturesToTrack({noise|flat}, 1000, 0.01, 10)"),
    (f"{USUAL} {HD}", as_many, "goodFeaturesToTrack(chessboard{8|40}, {100|0}, 0.01, 5)"),
    (USUAL, same_corners, "GFTTDetector_create().detect({u8|u8c3})"),
    (f"{SMALL} {USUAL} {HD} {PHOTO}", same_features, "ORB_create(1000).detectAndCompute(u8, None)"),
    (USUAL, same_features, "ORB_create().detectAndCompute({u8c3, None|u8, mask|noise, None})"),
    (USUAL, same_features, "ORB_create({10000|500, 2, 3|500, 1.2, 1}).detectAndCompute(u8, None)"),
    (USUAL, same_features, "ORB_create({scoreType=1|WTA_K=3}).detectAndCompute(u8, None)"),
    (USUAL, same_keypoints, "ORB_create(1000).detect({u8|flat})"),
    (USUAL, same_features, "ORB_create().compute(u8, keypoints{20|1000})"),
    (f"{SMALL} {HD}", same_flow, "calcOpticalFlowPyrLK(u8, moved, corners{1|200}, None)"),
    (USUAL, same_flow, "calcOpticalFlowPyrLK(u8, moved, corners{10|200|2000}, None)"),
    ("4x4", same_flow, "calcOpticalFlowPyrLK(u8, moved, scattered50, None)"),
    (USUAL, same_flow, "calcOpticalFlowPyrLK(u8c3, moved_c3, corners200, None)"),
    (USUAL, same_flow, "calcOpticalFlowPyrLK(u8, moved, corners200, None, maxLevel={0|5})"),
    (
        USUAL,
        same_flow,
        "calcOpticalFlowPyrLK(u8, moved, corners200, None, winSize={(7, 7)|(15, 15)|(45, 45)})",
    ),
    (
        USUAL,
        same_refinement,
        "cornerSubPix({u8|f32}, corners{4|500}.copy(), {(2, 2)|(5, 5)|(10, 10)}, (-1, -1), stop)",
    ),
]

BYTES, FLOATS = "query32[:1000], train32[:1000]", "float_query128[:800], float_train128[:800]"
MATCHES: list[tuple[Check, str]] = [
    (exact, f"BFMatcher(NORM_HAMMING).knnMatch({BYTES}, {{2|5|50}})"),
    (exact, f"BFMatcher({{NORM_HAMMING|NORM_HAMMING, True|NORM_HAMMING2|NORM_L1}}).match({BYTES})"),
    (close, f"BFMatcher(NORM_L2).match({BYTES})"),
    (same_keypoints, f"BFMatcher(NORM_HAMMING).radiusMatch({BYTES}, 100)"),
    (exact, "BFMatcher(NORM_HAMMING, {False|True}).match(query32[:{1|20}], train32[:{20|1000}])"),
    (exact, "BFMatcher(NORM_HAMMING, {False|True}).match(query32[:1000], train32[:{1|20}])"),
    (exact, "BFMatcher(NORM_HAMMING).knnMatch(query32[:200], train32, 2)"),
    (exact, "BFMatcher(NORM_HAMMING).knnMatch(query32[:800], train32[:800], 2, allow{2|50})"),
    (exact, "BFMatcher(NORM_HAMMING).match(query16[:1000], train16[:1000])"),
    (exact, "BFMatcher(NORM_HAMMING).match(query61[:1000], train61[:1000])"),
    (exact, "BFMatcher(NORM_HAMMING).match(query64[:1000], train64[:1000])"),
    (exact, "BFMatcher(NORM_HAMMING).knnMatch(query512[:500], train512[:{1|500}], 2)"),
    (close, "BFMatcher({NORM_L1|NORM_L2}).knnMatch(query128[:800], train128[:800], 2)"),
    (close, f"BFMatcher({{NORM_L1|NORM_L2|NORM_L2SQR}}).knnMatch({FLOATS}, 2)"),
    (close, f"BFMatcher(NORM_L2).knnMatch({FLOATS}, 2, allow{{2|50}})"),
    (close, f"BFMatcher(NORM_L2, True).match({FLOATS})"),
    (same_keypoints, f"BFMatcher(NORM_L1).radiusMatch({FLOATS}, 9000)"),
    (close, "BFMatcher(NORM_L2, {False|True}).match(float_query128[:1], float_train128[:1000])"),
    (close, "BFMatcher(NORM_L2).knnMatch(float_query2[:800], float_train2[:800], 2)"),
    (close, "BFMatcher(NORM_L2).knnMatch(float_query64[:800], float_train64[:800], 2)"),
]


class Case(NamedTuple):
    size: str  # Empty if the call reads no picture.
    call: str
    check: Check


def expanded(pattern: str) -> Iterator[str]:
    if found := re.search(r"\{(.*?)\}", pattern):
        for choice in found[1].split("|"):
            yield from expanded(pattern[: found.start()] + choice + pattern[found.end() :])
    else:
        yield pattern


def cases() -> Iterator[Case]:
    for sizes, check, pattern in CALLS:
        for call in expanded(pattern):
            yield from (Case(size, call, check) for size in sizes.split())
    for check, pattern in MATCHES:
        yield from (Case("", call, check) for call in expanded(pattern))
