# SPDX-License-Identifier: Apache-2.0
"""The detectors, and the forms in which Python passes lists and parameters to them."""

import cv2
import numpy as np
import pytest
from binding import UMat, bases, oclfeat

GridDetector = oclfeat.GridDetector

# Each differs from its default.
SETTINGS = {
    "threshold": 30,
    "fallbackThreshold": 7,
    "arcLength": 10,
    "ties": oclfeat.TIES_KEEP,
    "response": oclfeat.RESPONSE_HARRIS,
    "blockSize": 5,
    "levels": 3,
    "scaleFactor": 1.2,
    "cellSize": (20, 24),
    "gridPerLevel": True,
    "perCell": 2,
    "margin": 4,
    "trackRadius": 6.5,
    "maxFeatures": 50,
    "levelQuotas": True,
    "minDistance": 6.5,
}


def make_params(**settings):
    params = GridDetector.Params()
    for name, value in settings.items():
        setattr(params, name, value)
    return params


def settings_of(params):
    return {name: getattr(params, name) for name in dir(params) if not name.startswith("_")}


def fields(keypoints):
    return [(k.pt, k.size, k.angle, k.response, k.octave) for k in keypoints]


def stock_fast(image, suppress=True):
    keypoints = cv2.FastFeatureDetector_create(20, suppress).detect(image)
    assert len(keypoints) > 100
    return keypoints


def points(keypoints):
    return np.array([k.pt for k in keypoints], np.float32)


@pytest.mark.parametrize("suppress", [True, False])
def test_fast_is_opencvs(path, grey, suppress):
    keypoints = oclfeat.FAST(path.put(grey), 20, nonmaxSuppression=suppress)
    path.assert_ran()
    assert fields(keypoints) == fields(stock_fast(grey, suppress))


def test_fast_score_then_nms_is_fast(path, grey):
    expected = stock_fast(grey)
    scores = oclfeat.fastScore(path.put(grey), 20)
    x, y = points(expected).astype(int).T
    np.testing.assert_array_equal(path.get(scores)[y, x], [k.response for k in expected])
    corners = path.get(oclfeat.fastNMS(scores))
    np.testing.assert_array_equal(corners.reshape(-1, 2), points(expected))


@pytest.mark.parametrize("shape", [(-1, 1, 2), (-1, 2)])
def test_fast_nms_takes_candidates_and_ties(path, shape):
    scores = np.zeros((8, 8), np.uint8)
    scores[2, 2:4] = 9
    scores[6, 5] = 4
    candidates = np.array([[5, 6], [3, 2], [2, 2]], np.int32).reshape(shape)
    corners = oclfeat.fastNMS(path.put(scores), candidates=candidates, ties=oclfeat.TIES_FIRST)
    assert path.get(corners).reshape(-1, 2).tolist() == [[5, 6], [2, 2]]


def test_good_features_are_opencvs(path, grey):
    mask = np.zeros_like(grey)
    mask[:, 40:] = 255
    corners = oclfeat.goodFeaturesToTrack(path.put(grey), 30, 0.01, 8, mask=path.put(mask))
    expected = cv2.goodFeaturesToTrack(grey, 30, 0.01, 8, mask=mask)
    assert len(expected) == 30
    np.testing.assert_array_equal(path.get(corners).reshape(-1, 2), expected.reshape(-1, 2))


def test_no_corners(path):
    flat = path.put(np.zeros((20, 20), np.uint8))
    assert len(oclfeat.FAST(flat, 20)) == 0
    corners = oclfeat.goodFeaturesToTrack(flat, 10, 0.01, 1)
    assert (corners.get() if path.on_device else corners) is None


def test_params_start_at_the_cpp_defaults():
    defaults = settings_of(GridDetector.Params())
    assert defaults == settings_of(GridDetector.create().getParams())
    assert (defaults["threshold"], defaults["cellSize"]) == (20, (32, 32))
    assert all(defaults[name] != value for name, value in SETTINGS.items())


def test_every_saved_parameter_is_an_attribute_and_loads_back(tmp_path):
    file = str(tmp_path / "detector.yml")
    storage = cv2.FileStorage(file, cv2.FILE_STORAGE_WRITE)
    GridDetector.create(make_params(**SETTINGS)).write(storage, "grid")
    storage.release()

    storage = cv2.FileStorage(file, cv2.FILE_STORAGE_READ)
    node = storage.getNode("grid")
    assert set(node.keys()) - {"name", "format"} == set(SETTINGS)
    loaded = GridDetector.create()
    loaded.read(node)
    assert settings_of(loaded.getParams()) == SETTINGS


def test_bad_params_raise_and_change_nothing():
    detector = GridDetector.create()
    detector.setParams(make_params(perCell=4))
    with pytest.raises(cv2.error, match="arcLength"):
        detector.setParams(make_params(arcLength=3))
    assert detector.getParams().perCell == 4


def test_grid_detector_keeps_the_best_of_each_cell(path, grey):
    strongest_first = sorted(stock_fast(grey), key=lambda k: -k.response)
    best = {}
    for keypoint in strongest_first:
        best.setdefault((keypoint.pt[0] // 32, keypoint.pt[1] // 32), keypoint)
    detector = GridDetector.create(make_params(ties=oclfeat.TIES_DROP))
    assert isinstance(detector, bases.Feature2D)
    keypoints = detector.detect(path.put(grey))
    path.assert_ran()
    assert fields(keypoints) == fields(best.values())


@pytest.mark.parametrize("shape", [(-1, 1, 2), (-1, 2)])
def test_replenish_fills_only_the_free_cells(path, grey, shape):
    detector = GridDetector.create(make_params(trackRadius=0))
    everything = detector.detect(grey)
    assert len(everything) > 10
    fresh = detector.replenish(path.put(grey), points(everything[:5]).reshape(shape))
    path.assert_ran()
    assert fields(fresh) == fields(everything[5:])


@pytest.mark.parametrize("nothing", [None, np.empty((0, 2), np.float32)], ids=["None", "empty"])
def test_replenish_without_tracks_is_detect(path, grey, nothing):
    detector = GridDetector.create()
    fresh = detector.replenish(path.put(grey), nothing)
    path.assert_ran()
    assert fields(fresh) == fields(detector.detect(grey)) != []


def test_several_cameras(path, grey):
    detector = GridDetector.create()
    images = [grey, grey[10:, 20:].copy()]
    alone = [detector.detect(image) for image in images]
    together = detector.detect([path.put(image) for image in images])
    path.assert_ran()
    assert list(map(fields, together)) == list(map(fields, alone))

    tracked = [points(keypoints[:3]) for keypoints in alone]
    alone = list(map(detector.replenish, images, tracked))
    together = detector.replenish([path.put(image) for image in images], tracked)
    path.assert_ran()
    assert list(map(fields, together)) == list(map(fields, alone))


def test_min_distance_keeps_keypoints_apart(path, grey):
    crowded = GridDetector.create(make_params(perCell=9)).detect(grey)
    spaced = GridDetector.create(make_params(perCell=9, minDistance=10)).detect(path.put(grey))
    path.assert_ran()
    expected = []
    for point in (np.array(keypoint.pt) for keypoint in crowded):
        if all(np.linalg.norm(point - other) >= 10 for other in expected):
            expected.append(point)
    assert 10 < len(expected) < len(crowded)
    assert np.array_equal(expected, [keypoint.pt for keypoint in spaced])


def test_get_levels(path, grey):
    detector = GridDetector.create(make_params(levels=2))
    detector.detect(path.put(grey))
    first, second = detector.getLevels()
    assert np.array_equal(first, grey)
    assert np.array_equal(second, cv2.pyrDown(grey))
    assert np.array_equal(detector.getLevels([UMat()])[1].get(), second)
