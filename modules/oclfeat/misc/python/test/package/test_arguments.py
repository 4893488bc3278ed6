# SPDX-License-Identifier: Apache-2.0
"""Unusual arguments, which mean here what they mean to the installed cv2."""

import copy
import multiprocessing
import pickle
from collections import UserList, deque
from functools import partial
from operator import methodcaller
from types import SimpleNamespace

import cv2
import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_array_equal

KERNEL = np.float32([[1, 2, 0], [0, -3, 1], [1, 0, -1]])
TAPS = np.float32([1, 2, -1])
POINTS = np.float32([[[40, 30]], [[50, 60]], [[70, 45]]])
GUESSING = {"flags": cv2.OPTFLOW_USE_INITIAL_FLOW}
Tracker = oclfeat.FeatureTracker


def plain(result):
    """A result of either module as values that == compares. Keypoints lose their order."""
    if isinstance(result, cv2.UMat | oclfeat.UMat):
        return "UMat", plain(result.get())
    if isinstance(result, np.ndarray):
        return result.dtype, result.shape, result.tobytes()
    if isinstance(result, cv2.DMatch):
        return result.queryIdx, result.trainIdx, result.imgIdx, result.distance
    if isinstance(result, tuple | list):
        if result and isinstance(result[0], cv2.KeyPoint):
            return sorted((k.pt, k.size) for k in result)
        return [plain(item) for item in result]
    if hasattr(result, "getDefaultName"):
        getters = [name for name in dir(result) if name.startswith("get")]
        return {name: getattr(result, name)() for name in getters if name != "getDefaultName"}
    return result


def assert_as_cv2(call):
    """`call` takes a module, and must give the same result for the package as for cv2."""
    assert plain(call(oclfeat)) == plain(call(cv2))


def objects(items):
    array = np.empty(len(items), object)
    for i, item in enumerate(items):
        array[i] = item
    return array


def orb(module):
    return module.ORB_create(20, nlevels=1, edgeThreshold=19)


def matcher(module, sets):
    made = module.BFMatcher(cv2.NORM_HAMMING)
    made.add(sets)
    return made


@pytest.fixture
def rows(rng):
    """Descriptors, and a mask for them."""
    query, train, other = rng.integers(0, 256, (3, 9, 32), np.uint8)
    mask = rng.integers(0, 2, (9, 9), np.uint8)
    return SimpleNamespace(query=query, train=train, other=other, mask=mask)


@pytest.mark.parametrize(
    "rest",
    [
        (3, np.True_),
        (5, np.False_),
        (5, np.True_, np.float32(0.25)),
        (np.True_, np.float32(0.25)),
        (np.int64(5), np.uint8(1)),
        (1, np.float16(0.25)),
        (5, None),
        (None, None),
        (5, None, None),
        (True, 0.05),
        (5, True),
        (5, False, 0.05),
    ],
    ids=str,
)
def test_the_kind_of_a_setting_chooses_the_overload(rest):
    assert_as_cv2(lambda module: module.GFTTDetector_create(50, 0.01, 10, 3, *rest))


def test_overloads_go_by_position_as_in_cv2(grey):
    mask = np.uint8(grey > 99)
    for rest in [(None, mask, 5), (None, None, 5, True, 0.05)]:
        assert_as_cv2(methodcaller("goodFeaturesToTrack", grey, 9, 0.01, 5, *rest))
    named = cv2.goodFeaturesToTrack(grey, 9, 0.01, 5, mask=mask, blockSize=3, gradientSize=5)
    assert_array_equal(oclfeat.goodFeaturesToTrack(grey, 9, 0.01, 5, mask, 3, 5), named)


def test_numpys_bool_is_a_flag_and_no_number(grey):
    detector = oclfeat.GFTTDetector_create(50, 0.01, 10, 3, 3, np.True_)
    assert (detector.getK(), detector.getHarrisDetector()) == (0.04, True)
    assert_as_cv2(lambda m: m.goodFeaturesToTrack(grey, 9, 0.01, 5, None, None, 5, np.True_))
    with pytest.raises(TypeError, match="k cannot take"):
        detector.setK(np.True_)


@pytest.mark.parametrize(
    "kernel",
    [(1, 2, 3), (0.5, True), 2, 0.5, np.array(2.0), cv2.Mat(KERNEL)],
    ids=repr,
)
def test_a_kernel_has_the_shape_that_cv2_gives_it(path, grey, kernel):
    result = oclfeat.filter2D(path.put(grey), cv2.CV_32F, kernel)
    assert_array_equal(path.get(result), cv2.filter2D(grey, cv2.CV_32F, kernel))


def test_a_tuple_is_a_column_and_a_mat_says_where_its_channels_are(grey):
    column = np.float32([[1], [2], [3]])
    assert_array_equal(oclfeat.filter2D(grey, 5, (1, 2, 3)), oclfeat.filter2D(grey, 5, column))
    assert_as_cv2(lambda module: module.Laplacian((1, 5, 2), -1))
    assert_as_cv2(lambda module: module.UMat((1, 5, 2)))
    assert_as_cv2(lambda module: module.Laplacian(cv2.Mat(grey[:, :3], wrap_channels=True), 3))


# Each function's arguments before its output, and after it.
OUTPUTS = {
    "filter2D": ([cv2.CV_32F, KERNEL], [(0, 1), 2, cv2.BORDER_REPLICATE]),
    "sepFilter2D": ([cv2.CV_32F, TAPS, TAPS], [(0, 1), 2, cv2.BORDER_REPLICATE]),
    "GaussianBlur": ([(5, 5), 0], [2, cv2.BORDER_REPLICATE]),
    "Sobel": ([cv2.CV_32F, 1, 0], [5, 2, 1, cv2.BORDER_REPLICATE]),
    "Scharr": ([cv2.CV_32F, 1, 0], [2, 1, cv2.BORDER_REPLICATE]),
    "Laplacian": ([cv2.CV_32F], [3, 2, 1, cv2.BORDER_REPLICATE]),
    "pyrDown": ([], [(65, 48), cv2.BORDER_REPLICATE]),
    "equalizeHist": ([], []),
    "goodFeaturesToTrack": ([9, 0.01, 5], [None, 5, True, 0.05]),
}


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_scalar_in_an_outputs_place_is_ignored(path, grey, name):
    before, _ = OUTPUTS[name]
    for output in [0, 3, 1.5, True, np.float64(2), (5, 5), ()]:
        result = getattr(oclfeat, name)(path.put(grey), *before, output)
        assert plain(path.get(result)) == plain(getattr(cv2, name)(grey, *before, output))


def test_methods_and_lists_ignore_a_scalar_too(grey):
    assert_as_cv2(lambda module: module.Sobel(grey, cv2.CV_64F, 1, 0, 3))
    assert_as_cv2(lambda module: module.createCLAHE().apply(grey, 0))
    assert_as_cv2(lambda module: orb(module).detectAndCompute(grey, None, 0)[0])
    assert_as_cv2(lambda module: module.calcOpticalFlowPyrLK(grey, grey, POINTS, 0, (), 1.0))
    assert plain(oclfeat.buildPyramid(grey, 1, 0)) == plain([grey, cv2.pyrDown(grey)])


@pytest.mark.parametrize("name", [name for name in OUTPUTS if OUTPUTS[name][1]])
def test_none_is_the_default_of_each_setting(grey, name):
    before, after = OUTPUTS[name]
    for i in range(len(after)):
        assert_as_cv2(methodcaller(name, grey, *before, None, *after[:i], None, *after[i + 1 :]))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("ORB_create", 9),
        ("GFTTDetector_create", 6),
        ("FastFeatureDetector_create", 3),
        ("createCLAHE", 2),
    ],
)
def test_none_is_the_default_when_an_object_is_made(name, count):
    assert plain(getattr(oclfeat, name)(*[None] * count)) == plain(getattr(cv2, name)())


def test_none_is_zero_where_there_is_no_default_and_may_be_a_part(grey):
    later = np.roll(grey, 3, 0)
    assert_as_cv2(lambda module: module.GaussianBlur(grey, (5, 5), None, sigmaY=None))
    assert_as_cv2(lambda module: module.GaussianBlur(grey, (None, 3), 1))
    assert_as_cv2(lambda module: module.Sobel(grey, None, None, 1))
    assert_as_cv2(lambda module: module.goodFeaturesToTrack(grey, None, 0.3, None))
    assert_as_cv2(lambda module: module.createCLAHE(2, (3, None)))
    for settings in [{"criteria": None}, {"criteria": (3, None, 0.5)}, {"winSize": (None, 9)}]:
        assert_as_cv2(methodcaller("calcOpticalFlowPyrLK", grey, later, POINTS, None, **settings))


def test_none_is_the_default_of_a_field_and_no_id():
    params = Tracker.Params(maxTracks=7, winSize=(9, 9))
    params.detector.levels = 3
    params.maxTracks = params.detector = None
    params.winSize = (None, None)
    assert repr(params) == repr(Tracker.create(None).getParams()) == repr(Tracker.Params())
    with pytest.raises(TypeError, match="ids cannot take None"):
        Tracker.create().drop([None])


def test_none_is_an_empty_image_or_list(grey):
    assert oclfeat.ORB_create().detectAndCompute(None, None) == ((), None)
    assert_as_cv2(lambda module: module.equalizeHist(None))
    assert_as_cv2(lambda module: module.goodFeaturesToTrack(None, 9, 0.01, 5))
    assert_as_cv2(lambda module: module.FastFeatureDetector_create().detect(None))
    assert_as_cv2(lambda module: module.GFTTDetector_create().detect(None))
    assert_as_cv2(lambda module: orb(module).detect([None, grey]))
    assert_as_cv2(lambda module: orb(module).compute(grey, None))
    assert_as_cv2(lambda module: orb(module).compute(None, None))
    assert oclfeat.GridDetector.create().detect(None) == ()
    assert oclfeat.createCLAHE().apply(None) is None


@pytest.mark.parametrize("collect", [tuple, np.array, objects, deque, UserList])
def test_any_sequence_is_a_list_of_arrays(grey, rows, collect):
    sets, masks = collect([rows.train, rows.other]), collect([rows.mask, rows.mask.T.copy()])

    def search(module):
        made = matcher(module, sets)
        found = made.match(rows.query, masks=masks), made.knnMatch(rows.query, 2, masks)
        return made.getTrainDescriptors(), found

    assert_as_cv2(search)
    frames = [grey, grey[::-1].copy()]
    images, bright = collect(frames), [np.uint8(frame > 99) for frame in frames]
    keypoints = orb(cv2).detect(frames)
    assert_as_cv2(lambda module: orb(module).detect(images, bright))
    assert_as_cv2(lambda module: orb(module).detect(images=images, masks=collect(bright)))
    assert_as_cv2(lambda module: orb(module).compute(images, keypoints))
    assert_as_cv2(lambda module: orb(module).compute(grey, collect(keypoints[0])))
    grid = oclfeat.GridDetector.create()
    fresh = grid.replenish(images, collect([POINTS, POINTS + 9]), collect(bright))
    assert plain(fresh) == plain(grid.replenish(frames, [POINTS, POINTS + 9], bright))


def test_an_array_that_cannot_be_one_image_is_several(grey):
    wide = np.tile(grey, 4)
    frames = [wide, wide[::-1]]
    assert plain(orb(oclfeat).detect(np.array(frames))) == plain(orb(cv2).detect(frames))


def test_none_after_a_query_is_no_masks(rows):
    ours = matcher(oclfeat, (rows.train,)).match(rows.query, None)
    assert plain(ours) == plain(matcher(cv2, (rows.train,)).match(rows.query))


@pytest.mark.parametrize("shape", [(3, 2), (3, 1, 2), (1, 3, 2)], ids=str)
def test_moved_points_are_float32_in_the_shape_of_the_first(grey, shape):
    later, starts = np.roll(grey, 1, 0), POINTS.reshape(shape)
    flow = partial(oclfeat.calcOpticalFlowPyrLK, grey, later, starts)
    expected = plain(cv2.calcOpticalFlowPyrLK(grey, later, starts, None))
    unfit = [np.zeros((2,) * 4), np.zeros(5, bool), np.empty(0), [], POINTS[:2].copy()]
    converted = [
        POINTS.astype(dtype).reshape(form)
        for dtype in (np.float64, np.int32)
        for form in [(3, 2), (3, 1, 2), (1, 3, 2)]
    ]
    for given in unfit + converted:
        before = copy.deepcopy(given)
        assert plain(flow(given)) == expected
        assert_array_equal(given, before)
    for guesses in [*converted, POINTS.tolist()]:
        assert plain(flow(guesses, **GUESSING)) == expected


@pytest.mark.parametrize("settings", [{}, GUESSING], ids=["afresh", "guessing"])
@pytest.mark.parametrize("shape", [(3, 2), (3, 1, 2), (1, 3, 2)], ids=str)
def test_float32_next_points_are_filled_where_cv2_fills_them(grey, shape, settings):
    def flow(module):
        given = POINTS.reshape(shape) + 1
        result = module.calcOpticalFlowPyrLK(grey, np.roll(grey, 1, 0), POINTS, given, **settings)
        return result, given, result[0] is given

    assert_as_cv2(flow)


@pytest.mark.parametrize("channels", [128, 129, 224, 512, 513])
def test_an_image_has_as_many_channels_as_cv2_allows(rng, channels):
    image = rng.integers(0, 256, (1, 224, channels), np.uint8)
    if channels <= (512 if cv2.CV_8UC2 == 8 else 128):
        assert_as_cv2(lambda module: module.GaussianBlur(image, (3, 3), 0))
        return
    for call in [partial(oclfeat.GaussianBlur, ksize=(3, 3), sigmaX=0), oclfeat.upload]:
        with pytest.raises(ValueError, match=r"src has shape \(1, 224,"):
            call(image)


@pytest.mark.parametrize(("image", "kind"), [("a", TypeError), (np.zeros((2,) * 5), ValueError)])
def test_a_refusal_is_also_cv2s_error(image, kind):
    with pytest.raises(cv2.error, match="pyrDown: src") as raised:
        oclfeat.pyrDown(image)
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), kind)


def test_an_error_of_opencvs_own_has_words(grey):
    with pytest.raises(oclfeat.error, match="detectAndCompute"):
        oclfeat.FastFeatureDetector_create().detectAndCompute(grey, None)


def test_numpy_reads_a_umat(colour):
    image = oclfeat.upload(colour)
    assert plain(np.asarray(image)) == plain(colour)
    assert plain(np.array(image, np.float32)) == plain(np.float32(colour))
    assert np.asarray(oclfeat.UMat()).shape == (0, 0)
    with pytest.raises(ValueError, match="copy is False"):
        image.__array__(copy=False)


def test_a_umat_is_made_in_each_of_cv2s_ways(grey):
    assert_as_cv2(lambda module: module.UMat(3, 4, cv2.CV_16SC3, (1, -2)))
    assert_as_cv2(lambda module: module.UMat((3, 4), cv2.CV_32F, 0.5, cv2.USAGE_DEFAULT))
    assert_as_cv2(lambda module: module.UMat((3, 4), cv2.CV_8UC2).get().shape)
    assert_as_cv2(lambda module: module.UMat(3, 4, 0, usageFlags=cv2.USAGE_DEFAULT).get().shape)
    assert_as_cv2(lambda module: module.UMat(cv2.USAGE_DEFAULT))
    assert_as_cv2(lambda module: module.UMat(grey, (1, 5, 4, 7)))
    for part in [[(1, 5)], [(), (2, 9)], [[(1, 5), (2, 9)]], [np.array([1, 5, 4, 7])]]:
        assert_as_cv2(lambda module, part=part: module.UMat(module.UMat(grey), *part))
    with pytest.raises(TypeError, match="s cannot take"):
        oclfeat.UMat(3, 4, cv2.CV_8U, (1, 2, 3, 4, 5))
    with pytest.raises(oclfeat.error, match="ranges"):
        oclfeat.UMat(grey, [(1, 5)])


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_every_function_and_class_pickles_and_is_its_own_copy(protocol):
    names = [name for name in dir(oclfeat) if name[0] != "_"]
    found = [getattr(oclfeat, name) for name in names if callable(getattr(oclfeat, name))]
    assert len(found) > 50
    for value in [*found, oclfeat.ocl.useOpenCL, oclfeat.ORB.detect, Tracker.create]:
        assert pickle.loads(pickle.dumps(value, protocol)) is value
        assert copy.deepcopy(value) is copy.copy(value) is value
    method = orb(oclfeat).detect
    assert copy.deepcopy(method) is method


def test_a_pool_of_processes_maps_a_function(grey):
    blur = partial(oclfeat.GaussianBlur, ksize=(5, 5), sigmaX=0)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        blurred = pool.map_async(blur, [grey]).get(timeout=120)
    assert_array_equal(blurred[0], cv2.GaussianBlur(grey, (5, 5), 0))
