# SPDX-License-Identifier: Apache-2.0
"""What the Python benchmarks share: their pictures, and the cells of their tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def top_left(picture: Array, width: int, height: int) -> Array:
    """Mirrored where the picture is too small, because scaling would change its detail."""
    beyond = [(0, max(0, height - picture.shape[0])), (0, max(0, width - picture.shape[1]))]
    channels = [(0, 0)] * (picture.ndim - 2)
    return np.pad(picture[:height, :width], beyond + channels, mode="reflect")


def figure(seconds: float) -> str:
    """In microseconds."""
    return f"{seconds * 1e6:,.{0 if seconds >= 1e-4 else 1}f}"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
