# SPDX-License-Identifier: Apache-2.0
"""Fallbacks, errors, working space and tuning, as Python sees them."""

import cv2
import numpy as np
import pytest


@pytest.fixture(autouse=True)
def restore_settings():
    strict = cv2.oclfeat.isStrict()
    yield
    cv2.oclfeat.setStrict(strict)
    cv2.oclfeat.resetShapes()


def test_a_fallback_gives_its_reason_or_raises_when_strict(grey):
    doubles = cv2.UMat(grey.astype(np.float64))
    cv2.oclfeat.setStrict(False)
    result = cv2.oclfeat.laplacian(doubles, -1)
    assert cv2.oclfeat.lastBackend() == cv2.oclfeat.BACKEND_CPU
    assert "64F" in cv2.oclfeat.lastFallbackReason()
    np.testing.assert_array_equal(result.get(), cv2.Laplacian(grey, cv2.CV_64F))

    cv2.oclfeat.setStrict(True)
    assert cv2.oclfeat.isStrict()
    with pytest.raises(cv2.error, match="64F"):
        cv2.oclfeat.laplacian(doubles, -1)


def test_a_bad_image_raises_and_names_its_type(path, colour):
    with pytest.raises(cv2.error, match="CV_8UC3"):
        cv2.oclfeat.FAST(path.put(colour), 20)


def test_working_space_is_released(grey):
    cv2.oclfeat.FAST(cv2.UMat(grey), 20)
    held = cv2.oclfeat.scratchBytes()
    cv2.oclfeat.releaseScratch()
    assert cv2.oclfeat.scratchBytes() < held


def test_a_shape_is_overridden_and_reset():
    family = cv2.oclfeat.tunableKernels()[0]
    built_in = cv2.oclfeat.getShape(family)
    other = next(s for s in cv2.oclfeat.candidateShapes(family) if s.cols != built_in.cols)
    cv2.oclfeat.setShape(family, other)
    assert cv2.oclfeat.getShape(family).cols == other.cols
    cv2.oclfeat.resetShapes()
    assert cv2.oclfeat.getShape(family).cols == built_in.cols
