# SPDX-License-Identifier: Apache-2.0
"""arrays=True: KeyPoints and Matches hold what the objects hold, and go where those go."""

import dataclasses

import cv2
import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_array_equal

KEYPOINT = {"pt": "f", "size": "f", "angle": "f", "response": "f", "octave": "i", "class_id": "i"}
MATCH = {"queryIdx": "i", "trainIdx": "i", "imgIdx": "i", "distance": "f"}


def fields(objects, names):
    return [tuple(getattr(one, name) for name in names) for one in objects]


def assert_holds(table, objects):
    names = KEYPOINT if isinstance(table, oclfeat.KeyPoints) else MATCH
    assert len(table) == len(objects) > 0
    for name, dtype in names.items():
        array = getattr(table, name)
        assert array.dtype == dtype and array.flags.c_contiguous and array.flags.writeable
        assert_array_equal(array, [getattr(one, name) for one in objects])
    assert fields(table, names) == fields(objects, names)
    assert type(table[-1]) is type(objects[-1])
    assert fields([table[-1]], names) == fields(objects[-1:], names)


def orb():
    return oclfeat.ORB_create(edgeThreshold=19)


DETECTIONS = {
    "FAST": lambda image, **flag: oclfeat.FAST(image, 20, **flag),
    "FAST's class": lambda i, **flag: oclfeat.FastFeatureDetector_create(20, False).detect(
        i, **flag
    ),
    "FAST with a mask": lambda i, **flag: oclfeat.FastFeatureDetector_create().detect(
        i, np.tri(*i.shape, dtype=bool), **flag
    ),
    "detect": lambda image, **flag: oclfeat.GFTTDetector_create().detect(image, None, **flag),
    "detect a list": lambda image, **flag: orb().detect([image, image], **flag)[1],
    "detectAndCompute": lambda image, **flag: orb().detectAndCompute(image, None, **flag)[0],
    "compute": lambda image, **flag: orb().compute(image, orb().detect(image), **flag)[0],
    "compute a list": lambda i, **flag: orb().compute([i], orb().detect([i]), **flag)[0][0],
    "replenish": lambda i, **flag: oclfeat.GridDetector.create().replenish(i, [(9, 9)], **flag),
    "replenish a list": lambda i, **flag: oclfeat.GridDetector.create().replenish(
        [i], [None], **flag
    )[0],
}


@pytest.mark.parametrize("name", DETECTIONS)
def test_keypoints(path, grey, name):
    table = DETECTIONS[name](path.put(grey), arrays=True)
    path.assert_ran()
    assert_holds(table, DETECTIONS[name](grey))


def test_every_call_that_returns_objects_has_the_flag():
    owners = [oclfeat, oclfeat.Feature2D, oclfeat.GridDetector, oclfeat.BFMatcher]
    members = [member for owner in owners for member in vars(owner).values()]
    forms = [form[0] for member in members for form in getattr(member, "__nb_signature__", ())]
    listing = [form for form in forms if "KeyPoint]" in form.split("->")[1] or "DMatch]" in form]
    assert len(listing) >= 15 and all("arrays:" in form for form in listing)


def test_a_long_list_is_whole_and_outlives_later_calls(path, rng):
    noise = rng.integers(0, 256, (600, 700), np.uint8)
    table = oclfeat.FAST(path.put(noise), 5, arrays=True)
    assert len(table) > 40_000
    assert len(oclfeat.FAST(path.put(noise[:40, :50].copy()), 5, arrays=True)) < 300
    assert_holds(table, cv2.FastFeatureDetector_create(5).detect(noise))


@pytest.mark.parametrize(
    "image", [np.zeros((50, 50), np.uint8), np.zeros((0, 0), np.uint8)], ids=["blank", "empty"]
)
def test_no_keypoints_keep_their_shape(path, grey, image):
    for detector in [oclfeat.FastFeatureDetector_create(), oclfeat.GridDetector.create(), orb()]:
        assert detector.detect(grey, arrays=True)
        none = detector.detect(path.put(image), arrays=True)
        assert not none and list(none) == [] and none[none.response > 0].pt.shape == (0, 2)


def test_the_flag_is_read_as_other_flags_are(grey):
    assert isinstance(oclfeat.FAST(grey, 20, arrays=np.True_), oclfeat.KeyPoints)
    assert isinstance(oclfeat.FAST(grey, 20, arrays=None), tuple)
    for bad in ["yes", "", np.ones(2)]:
        with pytest.raises(TypeError, match="arrays cannot take"):
            oclfeat.FAST(grey, 20, arrays=bad)


def test_keypoints_are_taken_where_objects_are(path, grey):
    table = orb().detect(grey, arrays=True)[::2]
    table.angle[:] = 30
    table.pt = table.pt.astype(float)
    expected = orb().compute(grey, list(table))[1]
    assert_array_equal(path.get(orb().compute(path.put(grey), table)[1]), expected)
    frames = np.array([np.tile(grey, 4)] * 2)
    assert_array_equal(
        orb().compute(frames, [table, table[:3]])[1][0], orb().compute(frames[0], list(table))[1]
    )
    assert_array_equal(cv2.ORB_create(edgeThreshold=19).compute(grey, table)[1], expected)
    assert_array_equal(cv2.KeyPoint_convert(table), table.pt)
    with pytest.raises(ValueError, match=r"keypoints has a size of shape \(2,\)"):
        orb().compute(grey, dataclasses.replace(table, size=[1, 2]))


@pytest.fixture
def rows(rng):
    return rng.integers(0, 256, (2, 20, 32), np.uint8)


def test_matches(path, rows):
    query, train = map(path.put, rows)
    matcher = oclfeat.BFMatcher(cv2.NORM_HAMMING, crossCheck=True)
    table = matcher.match(query, train, arrays=True)
    path.assert_ran()
    assert_holds(table, matcher.match(*rows))
    matcher.add([train, query])
    assert_holds(matcher.match(query, arrays=True), matcher.match(query))


def test_radius_matches_follow_one_another(rows):
    matcher = oclfeat.BFMatcher(cv2.NORM_HAMMING)
    lists = matcher.radiusMatch(*rows, 118)
    assert len(set(map(len, lists))) > 2
    assert_holds(matcher.radiusMatch(*rows, 118, arrays=True), sum(lists, ()))


@pytest.mark.parametrize("compact", [False, True])
def test_nearest_matches_have_a_row_for_each_query(path, rows, compact):
    mask = np.tri(20, k=-1, dtype=np.uint8)
    matcher = oclfeat.BFMatcher(cv2.NORM_HAMMING)
    table = matcher.knnMatch(*map(path.put, rows), 2, mask, compact, arrays=True)
    path.assert_ran()
    lists = matcher.knnMatch(*rows, 2, mask, compact)
    assert table.queryIdx.tolist() == [[i, i] for i in range(compact, 20)]
    is_missing = np.array([[len(one) < 1, len(one) < 2] for one in lists])
    assert is_missing.sum() == (1 if compact else 3)
    for missing in [table.trainIdx == -1, table.imgIdx == -1, np.isinf(table.distance)]:
        assert_array_equal(missing, is_missing)
    assert [fields(one, MATCH) for one in table] == [fields(one, MATCH) for one in lists]
    assert fields(table[0], MATCH) == fields(lists[0], MATCH)
    assert fields([table[5, 1]], MATCH) == fields(lists[5][1:], MATCH)
    assert_holds(table[2:, 1], [one[1] for one in lists[2:]])


def test_cv2_draws_them(grey):
    keypoints, rows = orb().detectAndCompute(grey, None, arrays=True)
    pairs = oclfeat.BFMatcher(cv2.NORM_HAMMING).knnMatch(rows[:9], rows, 2, arrays=True)
    for draw, matches in [(cv2.drawMatches, pairs[:, 1]), (cv2.drawMatchesKnn, pairs)]:
        colours = (None, (0, 0, 255), (0, 255, 0))
        drawn = draw(grey, keypoints, grey, keypoints, matches, *colours)
        objects = (grey, list(keypoints)) * 2
        assert_array_equal(drawn, draw(*objects, list(matches), *colours))
