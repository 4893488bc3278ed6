# SPDX-License-Identifier: Apache-2.0
"""Calls that differ from cv2's only in the module's name."""

import cv2
import numpy as np
import pytest
from binding import bases, oclfeat


def places(keypoints):
    assert len(keypoints) > 20
    return [(k.pt, k.size) for k in keypoints]


@pytest.mark.parametrize(
    ("name", "arguments", "keywords"),
    [
        ("GaussianBlur", [(7, 7), 2], {}),
        ("GaussianBlur", [(0, 0), 1], {"sigmaY": 0.5, "borderType": cv2.BORDER_REPLICATE}),
        ("Sobel", [cv2.CV_64F, 1, 0], {"ksize": 5}),
        ("Scharr", [cv2.CV_16S, 0, 1], {"delta": 3}),
        ("sepFilter2D", [cv2.CV_32F, np.float32([1, -2, 3]), np.float32([2, 0, 1, 5])], {}),
    ],
)
def test_filters(path, grey, name, arguments, keywords):
    result = getattr(oclfeat, name)(path.put(grey), *arguments, **keywords)
    expected = getattr(cv2, name)(grey, *arguments, **keywords)
    assert path.get(result).dtype == expected.dtype
    np.testing.assert_array_equal(path.get(result), expected)


def test_good_features_takes_a_gradient_size(path, grey):
    settings = {"mask": None, "blockSize": 3, "gradientSize": 5}
    corners = oclfeat.goodFeaturesToTrack(path.put(grey), 40, 0.01, 5, **settings)
    expected = cv2.goodFeaturesToTrack(grey, 40, 0.01, 5, **settings)
    np.testing.assert_array_equal(path.get(corners), expected)


def test_good_features_gives_qualities(path, grey):
    arguments = (40, 0.01, 5, None)
    corners, qualities = oclfeat.goodFeaturesToTrackWithQuality(path.put(grey), *arguments)
    expected_corners, expected_qualities = cv2.goodFeaturesToTrackWithQuality(grey, *arguments)
    np.testing.assert_array_equal(path.get(corners), expected_corners)
    np.testing.assert_allclose(path.get(qualities), expected_qualities, rtol=1e-4)


def test_the_fast_class(path, colour):
    detector = oclfeat.FastFeatureDetector.create(threshold=5)
    assert isinstance(detector, bases.FastFeatureDetector)
    detector.setThreshold(30)
    keypoints = detector.detect(path.put(colour))
    path.assert_ran()
    assert places(keypoints) == places(cv2.FastFeatureDetector.create(30).detect(colour))


def test_the_gftt_class(path, colour):
    detector = oclfeat.GFTTDetector.create(10, 0.01, 3, 3, gradientSize=5)
    assert isinstance(detector, bases.GFTTDetector)
    detector.setMaxFeatures(40)
    keypoints = detector.detect(path.put(colour))
    path.assert_ran()
    stock = cv2.GFTTDetector.create(40, 0.01, 3, 3, 5, False, 0.04)
    assert places(keypoints) == places(stock.detect(colour))
