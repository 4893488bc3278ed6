#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Finds well-spread corners with cv2.oclfeat.GridDetector and draws them on the picture."""

import argparse
from pathlib import Path

import cv2
from picture_file import read_picture, write_picture


def find_corners(picture: cv2.UMat) -> list[cv2.KeyPoint]:
    """Returns the strongest corner of each 24-pixel cell, over three pyramid levels."""
    params = cv2.oclfeat.GridDetector.Params()
    params.cellSize = (24, 24)
    params.levels = 3
    detector = cv2.oclfeat.GridDetector.create(params)
    return list(detector.detect(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="the picture to read")
    parser.add_argument("out", type=Path, help="the picture to write, such as corners.png")
    args = parser.parse_args()

    picture = read_picture(args.image, cv2.IMREAD_COLOR)
    # A UMat lives on the OpenCL device. With the NumPy array the same call runs on the CPU.
    corners = find_corners(cv2.UMat(picture))  # type: ignore[call-overload, unused-ignore]
    if cv2.oclfeat.lastBackend() == cv2.oclfeat.BACKEND_OPENCL:
        print(f"{len(corners)} corners, on {cv2.ocl.Device.getDefault().name()}")
    else:
        print(f"{len(corners)} corners, on the CPU: {cv2.oclfeat.lastFallbackReason()}")

    drawn = cv2.drawKeypoints(picture, corners, picture.copy(), color=(0, 255, 0))
    write_picture(args.out, drawn, args.image)


if __name__ == "__main__":
    main()
