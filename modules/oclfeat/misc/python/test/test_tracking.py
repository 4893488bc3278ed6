# SPDX-License-Identifier: Apache-2.0
"""Equalisation, Lucas-Kanade and the tracker, against cv2's own functions and known motions."""

import re

import cv2
import numpy as np
import pytest
from binding import oclfeat
from numpy.testing import assert_allclose, assert_array_equal


@pytest.fixture
def corners(grey):
    return cv2.goodFeaturesToTrack(grey[:80, :110], 40, 0.01, 5)


def shifted(image, x, y):
    return np.roll(image, (y, x), (0, 1))


def test_equalisation_is_opencvs(path, grey):
    assert_array_equal(path.get(oclfeat.equalizeHist(path.put(grey))), cv2.equalizeHist(grey))
    clahe = oclfeat.createCLAHE(clipLimit=3, tileGridSize=(4, 3))
    assert clahe.getTilesGridSize() == (4, 3)
    expected = cv2.createCLAHE(3, (4, 3)).apply(grey)
    assert_array_equal(path.get(clahe.apply(path.put(grey))), expected)


@pytest.mark.parametrize("flags", [0, cv2.OPTFLOW_USE_INITIAL_FLOW])
def test_lucas_kanade_is_opencvs(path, grey, corners, flags):
    later = shifted(grey, 2, 1)
    guesses = corners + 1
    ours = oclfeat.calcOpticalFlowPyrLK(
        *map(path.put, (grey, later, corners, guesses.copy())), winSize=(21, 21), flags=flags
    )
    stock = cv2.calcOpticalFlowPyrLK(grey, later, corners, guesses, flags=flags)
    assert stock[1].all()
    for actual, expected in zip(ours, stock, strict=True):
        assert_array_equal(path.get(actual), expected)


def test_normalised_flow_ignores_the_exposure(path, grey, corners):
    corners = corners[(corners > 15).all(2)]
    darker = shifted(grey, 2, 1) // 2 + 10
    ends, found, _ = oclfeat.calcOpticalFlowPyrLK(
        *map(path.put, (grey, darker, corners)), None, flags=oclfeat.FLOW_NORMALIZED
    )
    assert path.get(found).all()
    assert_allclose(path.get(ends), corners + np.float32([2, 1]), atol=0.2)


def test_corners_are_refined_as_opencv_does(path, grey, corners):
    arguments = (3, 3), (-1, -1), (cv2.TERM_CRITERIA_COUNT, 5, 0)
    ours = oclfeat.cornerSubPix(path.put(grey), path.put(corners.copy()), *arguments)
    assert_allclose(path.get(ours), cv2.cornerSubPix(grey, corners, *arguments), atol=0.01)


def test_the_tracker_follows_matches_and_drops(path, grey):
    params = oclfeat.FeatureTracker.Params()
    assert params.normalize and params.anchor and not params.rectified
    params.maxTracks, params.maxDisparity, params.rectified = 30, 20, True
    detector = params.detector
    assert detector.fallbackThreshold == 7
    detector.cellSize = (12, 12)
    detector.margin = 20
    params.detector = detector
    tracker = oclfeat.FeatureTracker.create(params)
    assert tracker.getParams().detector.margin == 20

    first = tracker.track(path.put(grey))
    assert [track.id for track in first] == list(range(len(first))) and len(first) > 15
    assert np.isnan(first[0].right).all()
    tracker.drop(np.array([0, 2, 2**40]))
    live = [track for track in first if track.id not in (0, 2)]
    predicted = np.float32([track.point for track in live]) + np.float32([2, 1])
    left, right = shifted(grey, 2, 1), shifted(grey, -1, 1)
    second = tracker.trackStereo(path.put(left), path.put(right), predicted=path.put(predicted))
    if path.on_device:
        path.assert_ran()
    old = [track for track in second if track.age == 1]
    assert [(t.id, t.previous) for t in old] == [(t.id, t.point) for t in live]
    assert_allclose([track.point for track in old], predicted, atol=0.05)
    assert_allclose([track.right for track in old], predicted - (3, 0), atol=0.05)


def test_the_tracker_follows_added_points(path, grey, corners):
    params = oclfeat.FeatureTracker.Params()
    params.maxTracks = 0
    tracker = oclfeat.FeatureTracker.create(params)
    assert len(tracker.track(path.put(grey))) == 0
    points = corners[(corners > 15).all(2)][:2]
    ids = tracker.add(path.put(np.float32([points[0], (-1, 5), points[1]])))
    assert ids.dtype == np.int64 and ids.tolist() == [0, -1, 1]
    tracks = tracker.track(path.put(shifted(grey, 2, 1) // 2))
    assert_allclose([track.point for track in tracks], points + np.float32([2, 1]), atol=0.1)
    assert all(0.95 < track.quality < 1 for track in tracks)
    with pytest.raises(cv2.error, match="camera"):
        tracker.add(points, camera=1)


def test_a_rig_gives_what_its_cameras_give(path, grey):
    def fields(tracks):
        return [(track.age, track.point, track.previous, track.quality) for track in tracks]

    views = [grey, grey[10:90, 20:].copy()]
    rig = oclfeat.FeatureTracker.create()
    singles = [oclfeat.FeatureTracker.create() for _ in views]
    for step in range(2):
        images = [shifted(view, step, 0) for view in views]
        tracks = rig.trackRig([path.put(image) for image in images])
        if path.on_device:
            path.assert_ran()
        for own, single, image in zip(tracks, singles, images, strict=True):
            assert len(own) > 15 and fields(own) == fields(single.track(image))
    ids = [track.id for own in tracks for track in own]
    assert len(set(ids)) == len(ids)

    guesses = np.float32([track.point for track in tracks[1]])
    after = rig.trackRig([None, images[1]], rights=[None, images[1]], predicted=[None, guesses])
    assert fields(after[0]) == fields(tracks[0])
    assert after[1][0].age == 2 and not np.isnan(after[1][0].right).any()
    with pytest.raises(cv2.error, match="masks has 1 entry"):
        rig.trackRig(images, masks=[grey])


def test_the_error_for_16_bits_has_a_line_that_works(grey):
    tracker = oclfeat.FeatureTracker.create()
    names = {"cv2": cv2, "image": grey.astype(np.uint16) + 20000}
    with pytest.raises(cv2.error) as raised:
        tracker.track(names["image"])
    exec(re.search(r"image = cv2\..*?\)", str(raised.value))[0], names)
    assert len(tracker.track(names["image"])) > 15


def test_the_tracker_refuses_bad_arguments(grey):
    tracker = oclfeat.FeatureTracker.create()
    with pytest.raises(cv2.error, match="CV_32FC1"):
        tracker.track(grey.astype(np.float32))
    with pytest.raises(TypeError):
        tracker.drop([1.5])
