# SPDX-License-Identifier: Apache-2.0
"""Fallbacks, errors, working space and tuning, as Python sees them."""

import cv2
import numpy as np
import pytest
from binding import UMat, oclfeat


@pytest.fixture(autouse=True)
def restore_settings():
    strict = oclfeat.isStrict()
    yield
    oclfeat.setStrict(strict)
    oclfeat.resetShapes()


def test_a_fallback_gives_its_reason_or_raises_when_strict(grey):
    doubles = UMat(grey.astype(np.float64))
    oclfeat.setStrict(False)
    result = oclfeat.laplacian(doubles, -1)
    assert oclfeat.lastBackend() == oclfeat.BACKEND_CPU
    assert "64F" in oclfeat.lastFallbackReason()
    np.testing.assert_array_equal(result.get(), cv2.Laplacian(grey, cv2.CV_64F))

    oclfeat.setStrict(True)
    assert oclfeat.isStrict()
    with pytest.raises(cv2.error, match="64F"):
        oclfeat.laplacian(doubles, -1)


def test_a_bad_image_raises_and_names_its_type(path, colour):
    with pytest.raises(cv2.error, match="CV_8UC3"):
        oclfeat.FAST(path.put(colour), 20)


def test_working_space_is_released(grey):
    oclfeat.FAST(UMat(grey), 20)
    held = oclfeat.scratchBytes()
    oclfeat.releaseScratch()
    assert oclfeat.scratchBytes() < held


def test_a_shape_is_overridden_and_reset():
    family = oclfeat.tunableKernels()[0]
    built_in = oclfeat.getShape(family)
    other = next(s for s in oclfeat.candidateShapes(family) if s.cols != built_in.cols)
    oclfeat.setShape(family, other)
    assert oclfeat.getShape(family).cols == other.cols
    oclfeat.resetShapes()
    assert oclfeat.getShape(family).cols == built_in.cols
