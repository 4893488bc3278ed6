# SPDX-License-Identifier: Apache-2.0
"""Arrays in every layout, as inputs and as outputs, and those that are refused."""

import gc
import weakref

import cv2
import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_array_equal

REFINE = (3, 3), (-1, -1), (cv2.TERM_CRITERIA_COUNT, 5, 0)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def misaligned(array):
    moved = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


def padded_by_a_byte(array):
    rows = np.zeros(len(array), [("row", array.dtype, array.shape[1:]), ("pad", "u1")])
    rows["row"] = array
    return rows["row"]


# Each gives the same values in another layout.
LAYOUTS = {
    "fortran": np.asfortranarray,
    "upside down": lambda a: a[::-1].copy()[::-1],
    "last axis reversed": lambda a: a[..., ::-1].copy()[..., ::-1],
    "every other column": lambda a: np.repeat(a, 2, 1)[:, ::2],
    "every other row": lambda a: np.repeat(a, 2, 0)[::2],
    "crop": lambda a: np.concatenate([a, a], 1)[:, a.shape[1] :],
    "swapped bytes": lambda a: a.astype(a.dtype.newbyteorder()),
    "misaligned": misaligned,
    "odd stride": padded_by_a_byte,
    "read-only": read_only,
}


@pytest.fixture(params=LAYOUTS)
def lay_out(request):
    return LAYOUTS[request.param]


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("channels", [0, np.s_[:]], ids=["grey", "colour"])
def test_a_source_in_any_layout(path, colour, lay_out, dtype, channels):
    image = colour[..., channels].astype(dtype)
    kernel = np.float32([[1, 2, 0], [0, -3, 1], [1, 0, -1]])
    result = oclfeat.convolve(path.put(lay_out(image)), cv2.CV_32F, lay_out(kernel))
    assert_array_equal(path.get(result), cv2.filter2D(np.float32(image), -1, kernel))


def test_a_destination_in_any_layout(colour, lay_out):
    expected = cv2.Laplacian(colour, cv2.CV_16S)
    for compute in [
        lambda dst: oclfeat.laplacian(colour, cv2.CV_16S, dst),
        lambda dst: oclfeat.laplacian(oclfeat.upload(colour), cv2.CV_16S, dst),
        oclfeat.upload(expected).get,
    ]:
        dst = lay_out(np.zeros(colour.shape, np.int16))
        result = compute(dst)
        assert_array_equal(result, expected)
        assert result is dst if dst.flags.writeable else not dst.any()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_points_in_any_layout_are_refined_in_place(grey, lay_out, dtype):
    corners = cv2.goodFeaturesToTrack(grey[:80, :110], 20, 0.01, 5).reshape(-1, 2)
    expected = oclfeat.cornerSubPix(grey, corners.copy(), *REFINE)
    assert (expected != corners).any()
    given = lay_out(corners.astype(dtype))
    assert_array_equal(oclfeat.cornerSubPix(grey, given, *REFINE), expected)
    assert_array_equal(given, expected if given.flags.writeable else corners)


def test_points_masks_and_descriptors_in_any_layout(path, grey, lay_out):
    def put(array):
        return path.put(lay_out(array))

    mask = np.uint8(grey > 100)
    corners = cv2.goodFeaturesToTrack(grey, 20, 0.01, 5, mask=mask)
    found = oclfeat.goodFeaturesToTrack(put(grey), 20, 0.01, 5, mask=put(mask))
    assert_array_equal(path.get(found), corners)
    later = np.roll(grey, 1, 0)
    moved = oclfeat.calcOpticalFlowPyrLK(put(grey), put(later), put(corners), None)[0]
    assert_array_equal(path.get(moved), cv2.calcOpticalFlowPyrLK(grey, later, corners, None)[0])
    matches = oclfeat.BFMatcher(cv2.NORM_HAMMING).match(put(grey[:, :32]), put(later[:, :32]))
    assert [m.trainIdx for m in matches] == [*range(1, len(grey)), 0]


def test_broadcast_rows_and_one_dimension(grey):
    rows = np.broadcast_to(grey[0], grey.shape)
    assert_array_equal(oclfeat.pyrDown(rows), cv2.pyrDown(rows.copy()))
    taps = np.float32([1, 2, -1])
    assert_array_equal(oclfeat.convolve(grey, -1, taps), cv2.filter2D(grey, -1, taps))
    assert_array_equal(
        oclfeat.GaussianBlur(grey[0], (3, 3), 0), cv2.GaussianBlur(grey[0], (3, 3), 0)
    )


def test_what_numpy_makes_by_default_is_taken(grey):
    sharpen = [[0, -1, 0], [-1, 5, -1], [0, -1, 0]]
    expected = cv2.filter2D(grey, -1, np.float32(sharpen))
    assert_array_equal(oclfeat.filter2D(grey, np.int64(-1), np.array(sharpen)), expected)
    assert_array_equal(oclfeat.filter2D(grey, -1, sharpen), expected)
    assert_array_equal(
        oclfeat.goodFeaturesToTrack(grey, 9, 0.01, 5, mask=grey > 99, useHarrisDetector=np.True_),
        cv2.goodFeaturesToTrack(grey, 9, 0.01, 5, mask=np.uint8(grey > 99), useHarrisDetector=1),
    )
    moved, status, _ = oclfeat.calcOpticalFlowPyrLK(grey, grey, [(40, 30), (50, 60)], None)
    assert moved.tolist() == [[40, 30], [50, 60]] and status.all()


def test_a_destination_that_does_not_fit_is_left_alone(grey):
    for dst in [np.zeros((3, 3), np.uint8), np.zeros(grey.shape, np.int64), np.zeros((2,) * 4)]:
        assert_array_equal(oclfeat.equalizeHist(grey, dst), cv2.equalizeHist(grey))
        assert not dst.any()


def test_a_source_can_be_its_own_destination(path, grey):
    image = path.put(grey.copy())
    assert oclfeat.GaussianBlur(image, (5, 5), 0, image) is image
    assert_array_equal(path.get(image), cv2.GaussianBlur(grey, (5, 5), 0))


def test_results_and_train_sets_outlive_what_they_came_from(grey):
    source = grey.copy()
    assert oclfeat.buildPyramid(source, 1)[0] is source
    levels = oclfeat.buildPyramid(np.asfortranarray(grey), 1)
    matcher = oclfeat.BFMatcher(cv2.NORM_HAMMING)
    matcher.add([source[:, :32]])
    source[...] = 0
    del source
    gc.collect()
    assert_array_equal(levels[0], grey)
    assert_array_equal(matcher.getTrainDescriptors()[0], grey[:, :32])


def test_a_large_result_is_numpys_own_memory(path, rng):
    image = rng.integers(0, 256, (1000, 1100), np.uint8)
    result = path.get(oclfeat.laplacian(path.put(image), cv2.CV_32F))
    assert result.flags.owndata
    assert_array_equal(result, cv2.Laplacian(image, cv2.CV_32F))
    reference = weakref.ref(result)
    del result
    assert reference() is None


def test_a_large_level_is_numpys_own_memory():
    _, level = oclfeat.buildPyramid(np.ones((1100, 1100, 4), np.float32), 1)
    assert level.flags.owndata
    assert_array_equal(level, np.ones((550, 550, 4)))


def test_no_maxima_are_no_candidates(path, grey):
    none = oclfeat.fastNMS(path.put(np.zeros_like(grey)))
    assert path.get(none).shape == (0, 1, 2)
    for candidates in [none, path.get(none), [], oclfeat.upload(path.get(none))]:
        survivors = oclfeat.fastNMS(path.put(grey), candidates=candidates)
        assert survivors.shape == (0, 1, 2)


def test_no_points_give_none_as_in_cv2(grey):
    for points in [None, np.empty((0, 1, 2), np.float32)]:
        assert oclfeat.calcOpticalFlowPyrLK(grey, grey, points, None) == (None, None, None)


def test_no_descriptors_have_no_matches(path, grey):
    none = oclfeat.ORB_create().detectAndCompute(path.put(np.zeros_like(grey)), None)[1]
    some = path.put(grey[:2, :32])
    matcher = oclfeat.BFMatcher(cv2.NORM_HAMMING)
    assert matcher.match(none, some) == matcher.match(some, none) == ()
    assert matcher.knnMatch(none, some, k=2) == matcher.radiusMatch(none, some, 9) == ()
    assert matcher.knnMatch(some, none, k=2) == ((), ())


@pytest.mark.parametrize(
    ("image", "error", "words"),
    [
        (None, oclfeat.error, "src is empty"),
        ("photo.png", TypeError, "pyrDown: src cannot take 'photo.png'"),
        ([[1, 2], [3, 4]], TypeError, "src .* give a NumPy array"),
        (np.float32(7), TypeError, "src cannot take"),
        (np.zeros((4, 4), complex), TypeError, "src .*complex128.* give uint8"),
        (np.zeros((4, 4), bool), TypeError, "src .*bool"),
        (np.zeros((4, 4), object), TypeError, "src .*object"),
        (np.zeros((1, 1, 4, 4, 3), np.uint8), ValueError, r"src has shape \(1, 1, 4, 4, 3\)"),
        (np.zeros((3, 4, 640), np.uint8), ValueError, "channels"),
        (np.broadcast_to(np.uint8(0), (2**31, 2**20)), ValueError, "src has shape"),
        (np.full((4, 4), 2**31), ValueError, "src has integers beyond int32"),
        (np.zeros((4, 4), np.int8), oclfeat.error, "src is CV_8S"),
        (np.zeros((0, 4), np.uint8), oclfeat.error, "empty"),
    ],
)
def test_a_wrong_image_is_named(image, error, words):
    with pytest.raises(error, match=words):
        oclfeat.pyrDown(image)


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"ksize": 3}, TypeError, "GaussianBlur: ksize cannot take 3; give two integers"),
        ({"ksize": (3, 3, 3)}, TypeError, "ksize"),
        ({"ksize": (3.5, 3)}, TypeError, "ksize cannot take 3.5"),
        ({"ksize": (2**40, 3)}, ValueError, "ksize is 1099511627776"),
        ({"ksize": (4, 4)}, oclfeat.error, "ksize"),
        ({"sigmaX": "1"}, TypeError, "sigmaX cannot take '1'; give a number"),
        ({"borderType": 1.0}, TypeError, "borderType"),
        ({"dst": [2]}, TypeError, r"dst cannot take \[2\]"),
        ({"sigmaX": np.True_}, TypeError, "sigmaX cannot take"),
        ({"ksize": {3, 5}}, TypeError, "ksize cannot take"),
        ({"sigma": 2}, TypeError, "sigma"),
    ],
)
def test_a_wrong_argument_is_named(grey, change, error, words):
    with pytest.raises(error, match=words):
        oclfeat.GaussianBlur(grey, **{"ksize": (3, 3), "sigmaX": 1, **change})
