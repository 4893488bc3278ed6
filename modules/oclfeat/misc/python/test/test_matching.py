# SPDX-License-Identifier: Apache-2.0
"""ORB, GridDetector's descriptors and BFMatcher."""

import cv2
import numpy as np
import pytest
from binding import bases, oclfeat


def features(keypoints, descriptors):
    assert len(keypoints) > 20
    return sorted(
        (k.octave, k.pt, k.angle, row.tobytes())
        for k, row in zip(keypoints, descriptors, strict=True)
    )


def fields(matches):
    return [(m.queryIdx, m.imgIdx, m.trainIdx, m.distance) for m in matches]


@pytest.fixture
def rows(rng):
    return [rng.integers(0, 256, (count, 32), dtype=np.uint8) for count in (50, 80, 1)]


def test_orb(path, grey):
    settings = {"nlevels": 3, "edgeThreshold": 19, "scoreType": cv2.ORB_FAST_SCORE}
    orb = oclfeat.ORB.create(10, **settings)
    assert isinstance(orb, bases.ORB)
    orb.setMaxFeatures(60)
    keypoints, descriptors = orb.detectAndCompute(path.put(grey), None)
    descriptors = path.get(descriptors)
    expected, _ = cv2.ORB.create(60, **settings).detectAndCompute(grey, None)
    assert [f[:2] for f in features(keypoints, descriptors)] == sorted(
        (k.octave, k.pt) for k in expected
    )
    # An OpenCV without fused multiply-adds blurs a rare pixel differently.
    _, stock = cv2.ORB.create(60, **settings).compute(grey, keypoints)
    assert np.unpackbits(descriptors ^ stock).sum() <= 2

    again, computed = orb.compute(path.put(grey), keypoints)
    assert features(again, path.get(computed)) == features(keypoints, descriptors)


def test_orb_finds_nothing_in_a_flat_image():
    keypoints, descriptors = oclfeat.ORB.create().detectAndCompute(
        np.zeros((99, 99), np.uint8), None
    )
    assert len(keypoints) == 0 and descriptors is None


def test_the_grid_describes_within_quotas(path, grey):
    params = oclfeat.GridDetector.Params()
    assert not params.levelQuotas
    params.levels, params.perCell, params.maxFeatures, params.levelQuotas = 2, 9, 30, True
    params.threshold, params.gridPerLevel = 2, True
    detector = oclfeat.GridDetector.create(params)
    keypoints, descriptors = detector.detectAndCompute(path.put(grey), None)
    found = features(keypoints, path.get(descriptors))
    assert [f[0] for f in found] == [0] * 20 + [1] * 10
    assert all(0 <= k.angle <= 360 for k in keypoints)
    assert features(*detector.compute(grey, detector.detect(grey))) == found


@pytest.mark.parametrize("cross_check", [False, True])
def test_match(path, rows, cross_check):
    matcher = oclfeat.BFMatcher.create(cv2.NORM_HAMMING, crossCheck=cross_check)
    assert isinstance(matcher, bases.BFMatcher)
    matches = matcher.match(path.put(rows[0]), path.put(rows[1]))
    path.assert_ran()
    distances = np.unpackbits(rows[0][:, None] ^ rows[1], axis=2).sum(axis=2)
    assert fields(matches) == [
        (query, 0, train, distances[query, train])
        for query, train in enumerate(distances.argmin(axis=1))
        if not cross_check or distances[:, train].argmin() == query
    ]


def test_two_nearest_under_a_mask(path, rows, rng):
    mask = rng.integers(0, 2, (50, 80), dtype=np.uint8)
    matcher = oclfeat.BFMatcher(cv2.NORM_HAMMING)
    lists = matcher.knnMatch(path.put(rows[0]), path.put(rows[1]), k=2, mask=path.put(mask))
    path.assert_ran()
    expected = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(rows[0], rows[1], k=2, mask=mask)
    assert list(map(fields, lists)) == list(map(fields, expected))


def test_sets_that_were_added(path, rows):
    matcher = oclfeat.BFMatcher.create(cv2.NORM_HAMMING)
    matcher.add([path.put(rows[1]), path.put(rows[2])])
    lists = matcher.knnMatch(path.put(rows[2]), k=2)
    path.assert_ran()
    assert [(m.imgIdx, m.distance == 0) for m in lists[0]] == [(1, True), (0, False)]


def test_errors_name_the_cause(rows):
    with pytest.raises(cv2.error, match="nlevels"):
        oclfeat.ORB.create(nlevels=0)
    with pytest.raises(cv2.error, match="rows of 16"):
        oclfeat.BFMatcher.create(cv2.NORM_HAMMING).match(rows[0], rows[1][:, :16])
