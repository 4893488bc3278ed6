# SPDX-License-Identifier: Apache-2.0
"""Reads and saves the samples' pictures."""

import sys
from pathlib import Path
from typing import Any

import cv2
from numpy.typing import NDArray
from whole_file import write_whole


def read_picture(path: Path, mode: int = cv2.IMREAD_GRAYSCALE) -> NDArray[Any]:
    """Exits with a message if that fails."""
    # OpenCV's own warning about a missing file would repeat the message.
    picture: NDArray[Any] | None = cv2.imread(str(path), mode) if path.is_file() else None
    if picture is None:
        sys.exit(f"{path}: cannot read this as an image")
    return picture


def write_picture(path: Path, picture: NDArray[Any], *sources: Path) -> None:
    """As write_whole, in the format that the extension names."""
    try:
        _, encoded = cv2.imencode(path.suffix, picture)
        # Some codecs go through a temporary file, and do not notice when that is cut short.
        is_whole = cv2.imdecode(encoded, cv2.IMREAD_COLOR) is not None
    except cv2.error:
        is_whole = False
    if not is_whole:
        sys.exit(f"{path}: cannot encode this format; end the name in .png")
    write_whole(path, encoded.tobytes(), *sources)
