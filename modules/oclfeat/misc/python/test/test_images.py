# SPDX-License-Identifier: Apache-2.0
"""Filters, pyramids and corner responses against SciPy and OpenCV."""

import cv2
import numpy as np
import pytest
from binding import UMat, oclfeat
from scipy import ndimage

SCIPY_MODES = {
    "constant": cv2.BORDER_CONSTANT,
    "nearest": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT,
    "mirror": cv2.BORDER_REFLECT_101,
    "wrap": cv2.BORDER_WRAP,
}


def assert_close(actual, expected):
    assert actual.dtype == np.float32
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-5 * np.abs(expected).max())


@pytest.mark.parametrize("mode", SCIPY_MODES)
@pytest.mark.parametrize("shape", [(3, 3), (4, 7)])
def test_convolve_is_scipys_correlate(path, rng, grey, shape, mode):
    image = grey.astype(np.float32)
    kernel = rng.normal(size=shape).astype(np.float32)
    result = oclfeat.convolve(path.put(image), -1, kernel, borderType=SCIPY_MODES[mode])
    assert_close(path.get(result), ndimage.correlate(image.astype(float), kernel, mode=mode))


def test_convolve_takes_anchor_delta_and_channels(path, colour):
    kernel = np.array([[1, 2, 0], [0, -3, 1], [1, 0, -1]], np.float64)
    result = oclfeat.convolve(path.put(colour), cv2.CV_16S, kernel, anchor=(0, 2), delta=7)
    expected = cv2.filter2D(colour, cv2.CV_16S, kernel, anchor=(0, 2), delta=7)
    np.testing.assert_array_equal(path.get(result), expected)


def test_a_given_destination_is_filled(path, grey):
    dst = path.put(np.zeros(grey.shape, np.int16))
    oclfeat.laplacian(path.put(grey), cv2.CV_16S, dst)
    np.testing.assert_array_equal(path.get(dst), cv2.Laplacian(grey, cv2.CV_16S))


@pytest.mark.parametrize("view", [np.s_[5:40, 9:70], np.s_[::-1, ::2]], ids=["crop", "strided"])
def test_a_numpy_view_is_a_whole_image(grey, view):
    result = oclfeat.laplacian(grey[view], cv2.CV_16S)
    np.testing.assert_array_equal(result, cv2.Laplacian(grey[view].copy(), cv2.CV_16S))


def test_a_umat_roi_reads_its_parent(grey):
    roi = UMat(UMat(grey), (5, 40), (9, 70))
    result = oclfeat.laplacian(roi, cv2.CV_16S)
    assert oclfeat.lastBackend() == oclfeat.BACKEND_OPENCL
    np.testing.assert_array_equal(result.get(), cv2.Laplacian(grey, cv2.CV_16S)[5:40, 9:70])


@pytest.mark.parametrize("mode", SCIPY_MODES)
@pytest.mark.parametrize("sigma", [1.0, 2.3])
def test_laplacian_of_gaussian_is_scipys(path, grey, sigma, mode):
    result = oclfeat.laplacianOfGaussian(path.put(grey), sigma, borderType=SCIPY_MODES[mode])
    assert_close(path.get(result), ndimage.gaussian_laplace(grey.astype(float), sigma, mode=mode))


@pytest.mark.parametrize("absolute", [True, False])
def test_laplacian_energy(path, colour, absolute):
    quarter = [
        [0, 1, 1, 2, 2],
        [1, 2, 4, 5, 5],
        [1, 4, 5, 3, 0],
        [2, 5, 3, -12, -24],
        [2, 5, 0, -24, -40],
    ]
    kernel = np.pad(quarter, (0, 4), mode="reflect")
    signed = ndimage.correlate(colour @ [0.114, 0.587, 0.299] / 255, kernel, mode="nearest")
    result = oclfeat.laplacianEnergy(path.put(colour), absolute=absolute)
    assert_close(path.get(result), np.abs(signed) if absolute else signed)


def test_pyr_down_as_arm_compute_library(path, grey):
    image = grey[:96].copy()
    taps = [1, 4, 6, 4, 1]
    sums = ndimage.correlate(image.astype(int), np.outer(taps, taps), mode="nearest")
    result = oclfeat.pyrDown(
        path.put(image), borderType=cv2.BORDER_REPLICATE, convention=oclfeat.PYR_ARM_COMPUTE
    )
    np.testing.assert_array_equal(path.get(result), sums[1::2, ::2] >> 8)


def test_pyr_down_and_build_pyramid(path, grey, colour):
    np.testing.assert_array_equal(path.get(oclfeat.pyrDown(path.put(colour))), cv2.pyrDown(colour))
    levels = oclfeat.buildPyramid(path.put(grey), 3)
    assert len(levels) == 4
    expected = grey
    for level in levels:
        np.testing.assert_array_equal(path.get(level), expected)
        expected = cv2.pyrDown(expected)


@pytest.mark.parametrize(("name", "rest"), [("cornerHarris", [3, 0.04]), ("cornerMinEigenVal", [])])
def test_responses(path, grey, name, rest):
    result = getattr(oclfeat, name)(path.put(grey), 3, *rest)
    assert_close(path.get(result), getattr(cv2, name)(grey, 3, *rest))


def test_corner_harris_from_gradients(path, grey):
    dx, dy = cv2.spatialGradient(grey)
    xx, xy, yy = (
        ndimage.correlate(a.astype(float) * b, np.ones((3, 5)), mode="mirror")
        for a, b in [(dx, dx), (dx, dy), (dy, dy)]
    )
    result = oclfeat.cornerHarrisFromGradients(path.put(dx), path.put(dy), (5, 3), 0.04)
    assert_close(path.get(result), xx * yy - xy * xy - 0.04 * (xx + yy) ** 2)
