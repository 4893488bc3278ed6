# SPDX-License-Identifier: Apache-2.0
"""Runs a test once on NumPy arrays and once on UMats."""

from dataclasses import dataclass

import cv2
import numpy as np
import pytest
from binding import IS_PACKAGE, UMat, oclfeat

collect_ignore = [] if IS_PACKAGE else ["package"]


@dataclass(frozen=True)
class Path:
    """One of the two ways to call the module, and the backend that must answer."""

    on_device: bool

    def put(self, array):
        return UMat(array) if self.on_device else array

    def assert_ran(self):
        wanted = oclfeat.BACKEND_OPENCL if self.on_device else oclfeat.BACKEND_CPU
        assert oclfeat.lastBackend() == wanted, oclfeat.lastFallbackReason()

    def get(self, result):
        """The last call's result as an array. It must have come back in the kind that went in."""
        self.assert_ran()
        assert isinstance(result, UMat if self.on_device else np.ndarray)
        return result.get() if self.on_device else result


@pytest.fixture(params=[False, True], ids=["ndarray", "UMat"])
def path(request):
    return Path(request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def grey(rng):
    """Blurred noise of odd size: full of corners, with few equal responses."""
    noise = rng.integers(0, 256, (97, 131), dtype=np.uint8)
    return cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 1), None, 0, 255, cv2.NORM_MINMAX)


@pytest.fixture
def colour(rng):
    return rng.integers(0, 256, (45, 67, 3), dtype=np.uint8)
