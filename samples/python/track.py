#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Tracks a video with the oclfeat package, prints its motion, and draws the last frame's tracks."""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np
import oclfeat
from picture_file import write_picture


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, help="the video to read")
    parser.add_argument("out", type=Path, help="the picture to write, such as tracks.png")
    args = parser.parse_args()

    # An absolute path cannot be mistaken for a URL.
    video = cv2.VideoCapture(str(args.video.absolute()))
    has_frame, frame = video.read()
    if not has_frame:
        sys.exit(f"{args.video}: cannot read this as a video")

    tracker = oclfeat.FeatureTracker.create(oclfeat.FeatureTracker.Params(maxTracks=300))
    index = 0
    while has_frame:
        tracks, shown = tracker.track(frame), frame
        followed = tracks[tracks.age > 0]
        if len(followed) > 0:
            x, y = np.median(followed.point - followed.previous, axis=0)
            print(f"frame {index}: {len(followed)} tracks moved by ({x:.2f}, {y:.2f})")
        has_frame, frame = video.read()
        index += 1
    on_device = oclfeat.lastBackend() == oclfeat.BACKEND_OPENCL
    print(f"{index} frames, tracked on {'the GPU' if on_device else 'the CPU'}")

    for start, end in np.stack([tracks.previous, tracks.point], 1).round().astype(int).tolist():
        cv2.line(shown, start, end, (0, 255, 0))
        cv2.circle(shown, end, 2, (0, 255, 0), cv2.FILLED)
    write_picture(args.out, shown, args.video)


if __name__ == "__main__":
    main()
