#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Measures FeatureTracker's tracks beside cv2's Lucas-Kanade, and prints a table as Markdown."""

import argparse
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import oclfeat
from numpy.typing import NDArray

sys.path.append(str(Path(__file__).resolve().parents[1] / "samples/python"))
from picture_file import read_picture, write_picture

Array = NDArray[Any]
SIZE = np.array([640, 480])
MARGIN = 12


@dataclass(frozen=True)
class Shot:
    """How a frame differs from the first, or the given part of that change."""

    shift: float = 7.3
    degrees: float = 0
    zoom: float = 1
    gain: float = 1
    offset: float = 0

    def motion(self, part: float) -> Array:
        centre = ((SIZE - 1) / 2).tolist()
        matrix = cv2.getRotationMatrix2D(centre, self.degrees * part, self.zoom**part)
        return np.column_stack([matrix[:, :2], matrix[:, 2] + self.shift * part * np.r_[0.8, 0.6]])

    def of(self, scene: Array, part: float, random: np.random.Generator) -> Array:
        """The scene has twice the resolution, so that interpolation hardly blurs the frame."""
        to_scene = 2 * cv2.invertAffineTransform(self.motion(part)).astype(float)
        to_scene[:, 2] += np.array(scene.shape[::-1]) / 2 - SIZE + 0.5 - to_scene[:, :2].sum(1) / 4
        to_scene[:, :2] /= 2
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (2 * SIZE).tolist()
        fine = cv2.warpAffine(scene, to_scene, size, None, flags, cv2.BORDER_REFLECT)
        light = cv2.resize(fine, SIZE.tolist(), interpolation=cv2.INTER_AREA).astype(float)
        level = random.normal(light * self.gain**part + self.offset * part, 2)
        return np.asarray(level.round().clip(0, 255), np.uint8)


STEPS = {
    "A shift of 7 pixels": Shot(),
    "and a gain of 1.1": Shot(gain=1.1),
    "and a gain of 1.5": Shot(gain=1.5),
    "and a gain of 0.5": Shot(gain=0.5),
    "and a gain of 0.6, plus 70": Shot(gain=0.6, offset=70),
    "A shift of 50 pixels": Shot(shift=50),
    "A shift of 80 pixels": Shot(shift=80),
    "A roll of 6 degrees": Shot(degrees=6),
}
DRIFTS = {
    "pan by 30 pixels": Shot(shift=30),
    "zoom to 1.5": Shot(zoom=1.5),
    "roll by 30 degrees": Shot(degrees=30),
}


def plain_flow(first: Array, second: Array, points: Array) -> Array:
    """OpenCV's defaults and the tracker's backward check. Lost points are NaN, and stay so."""
    if len(points) == 0:
        sys.exit("A picture has no corners; give detailed photographs")
    starts = np.nan_to_num(points, nan=-100)
    ends, found, _ = cv2.calcOpticalFlowPyrLK(first, second, starts, starts.copy())
    back, found_back, _ = cv2.calcOpticalFlowPyrLK(second, first, ends, ends.copy())
    is_kept = np.all([found, found_back], axis=(0, 2)) & (np.hypot(*(back - points).T) <= 0.5)
    return np.where(is_kept[:, None], ends, np.nan)


def follow(first: Array, later: Iterable[Array]) -> tuple[Array, Array, Array]:
    """The first frame's corners, and where they end for the tracker and for plain Lucas-Kanade."""
    tracker = oclfeat.FeatureTracker.create()
    tracks = tracker.track(first)
    starts = plain = tracks.point
    for frame in later:
        tracks, plain, first = tracker.track(frame), plain_flow(first, frame, plain), frame
    ours, old = np.full_like(starts, np.nan), tracks[tracks.id < len(starts)]
    ours[old.id] = old.point
    return starts, ours, plain


def errors_of(scene: Array, shot: Shot, frames: int) -> Array:
    """A row for each method, and a column for each point that stays in view."""
    random, parts = np.random.default_rng(0), np.linspace(0, 1, frames + 1)
    film = (shot.of(scene, part, random) for part in parts)
    starts, *ends = follow(next(film), film)
    truth = np.array([np.insert(starts, 2, 1, axis=1) @ shot.motion(part).T for part in parts])
    is_seen = ((truth >= MARGIN) & (truth < SIZE - MARGIN)).all((0, 2))
    return np.asarray(np.linalg.norm(ends - truth[-1], axis=2)[:, is_seen])


def stereo_errors(left: Array, right: Array, disparities: Array) -> Array:
    tracks = oclfeat.FeatureTracker.create().trackStereo(left, right)
    ends = np.array([tracks.right, plain_flow(left, right, tracks.point)])
    x, y = tracks.point.round().astype(int).T
    truth = tracks.point - np.outer(disparities[y, x], (1, 0))
    is_seen = (disparities[y, x] > 0) & (truth[:, 0] >= MARGIN)
    return np.asarray(np.linalg.norm(ends - truth, axis=2)[:, is_seen])


def print_row(name: str, errors: Array, tolerance: float = 1) -> None:
    cells = [name]
    for row in errors:
        kept = row[~np.isnan(row)]
        counts = (kept <= tolerance).sum(), (kept > tolerance).sum()
        cells += [f"{100 * count / max(len(row), 1):.0f}" for count in counts]
        cells.append(f"{np.median(kept):.2f}" if len(kept) else "-")
    print("|", " | ".join(cells), "|", flush=True)


def exposure_picture(scene: Array) -> Array:
    shot, random = Shot(shift=15, gain=0.5), np.random.default_rng(0)
    first, second = shot.of(scene, 0, random), shot.of(scene, 1, random)
    starts, ours, plain = follow(first, [second])
    truth = np.insert(starts, 2, 1, axis=1) @ shot.motion(1).T

    def panel(title: str, frame: Array, points: Array) -> Array:
        view = cv2.cvtColor(frame, cv2.COLOR_GRAY2BGR)
        for point in points.round().astype(int).tolist():
            cv2.circle(view, point, 7, (0, 0, 0), cv2.FILLED, cv2.LINE_AA)
            cv2.circle(view, point, 5, (60, 255, 60), cv2.FILLED, cv2.LINE_AA)
        view = cv2.copyMakeBorder(view, 56, 0, 4, 4, cv2.BORDER_CONSTANT, value=(255, 255, 255))
        text = title.format(len(points))
        cv2.putText(view, text, (8, 38), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2, cv2.LINE_AA)
        return cv2.resize(view, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    panels = [panel("{} tracks in one frame", first, starts)]
    for name, ends in [("oclfeat", ours), ("OpenCV", plain)]:
        kept = ends[np.hypot(*(ends - truth).T) <= 1]
        panels.append(panel(f"Half as bright: {name} keeps {{}}", second, kept))
    return np.hstack(panels)


def scene_of(picture: Array) -> Array:
    """It reaches a quarter further than the frame."""
    scale = 2.5 * max(SIZE / picture.shape[::-1])
    method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA
    return cv2.resize(picture.astype(np.float32), None, fx=scale, fy=scale, interpolation=method)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, nargs="+", help="detailed photographs")
    parser.add_argument("--stereo", type=Path, nargs=3, metavar=("LEFT", "RIGHT", "DISPARITY"))
    parser.add_argument("--frames", type=int, default=100, help="the length of the slow motions")
    parser.add_argument("--draw", type=Path, help="also draw an exposure step of the first picture")
    args = parser.parse_args()
    if args.frames < 1:
        parser.error("--frames takes a number from 1")
    scenes = [scene_of(read_picture(path)) for path in args.pictures]
    pair = [read_picture(path) for path in args.stereo or []]
    if len({image.shape for image in pair}) > 1:
        parser.error("--stereo takes three images of one size")
    if args.draw:
        write_picture(args.draw, exposure_picture(scenes[0]), *args.pictures, *args.stereo or [])

    print("| | Right, % | Wrong, % | Error | Plain: right, % | Wrong, % | Error |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    rows = [(name, shot, 1) for name, shot in STEPS.items()]
    rows += [(f"{args.frames} frames: {name}", shot, args.frames) for name, shot in DRIFTS.items()]
    for name, shot, frames in rows:
        print_row(name, np.hstack([errors_of(scene, shot, frames) for scene in scenes]))
    if pair:
        print_row("Stereo", stereo_errors(*pair), tolerance=2)


if __name__ == "__main__":
    main()
