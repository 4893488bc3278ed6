# SPDX-License-Identifier: Apache-2.0
"""A UMat under NumPy's habits gives what its array gives."""

import copy
import operator
import pickle

import cv2
import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_array_equal

SHAPES = [(9, 7), (9, 7, 3), (9, 1, 2), (9, 1), (5, 4, 6, 1), (5, 4, 6, 3)]


def assert_same(found, expected):
    assert (np.shape(found), np.asarray(found).dtype) == (expected.shape, expected.dtype)
    assert_array_equal(found, expected)


def random_index(rng, shape):
    def item(side):
        start, stop = rng.choice([None, *range(-side - 1, side + 2)], 2)
        kinds = [
            *[slice(start, stop)] * 4,
            *[slice(None), slice(start, stop, -1), slice(start, stop, 2), ..., None, True],
            *[int(rng.integers(-side - 1, side + 1)), rng.integers(side)],
            *[rng.random(side) < 0.5, rng.integers(side, size=2).tolist()],
        ]
        return kinds[rng.integers(len(kinds))]

    items = tuple(map(item, (*shape, 2)[: rng.integers(len(shape) + 2)]))
    return items[0] if len(items) == 1 else items


@pytest.mark.parametrize("shape", [*SHAPES, (110, 1700, 3)], ids=str)
def test_any_index_reads_and_writes_as_for_the_array(rng, shape):
    array = rng.integers(0, 999, shape, np.int16)
    image, rois = oclfeat.upload(array), 0
    for _ in range(400):
        index = random_index(rng, shape)
        try:
            expected = array[index]
        except IndexError:
            with pytest.raises(IndexError):
                image[index]
            continue
        assert_same(image[index], expected)
        rois += isinstance(image[index], oclfeat.UMat)
        array[index] = image[index] = rng.integers(0, 999, expected.shape)
        assert_array_equal(image.get(), array)
    assert rois > 50


def test_a_slice_is_a_roi(colour):
    image = oclfeat.upload(colour)
    for roi in [image[5:30, 9:-4], image[5:, 9:, ...][:25, :-4, :], image[5:30][..., 9:-4, :3]]:
        blurred = oclfeat.GaussianBlur(roi, (5, 5), 0)
        assert oclfeat.lastBackend() == oclfeat.BACKEND_OPENCL
        assert_array_equal(blurred.get(), cv2.GaussianBlur(colour, (5, 5), 0)[5:30, 9:-4])
    roi += 1
    colour[5:30, 9:-4] += 1
    image[1:, 2:] = image[:-1, :-2]
    colour[1:, 2:] = colour[:-1, :-2]
    oclfeat.pyrDown(colour[:20, :20], image[:10, :10])
    colour[:10, :10] = cv2.pyrDown(colour[:20, :20])
    assert_array_equal(image.get(), colour)


def test_a_stacks_planes_are_sliced_on_the_device(rng):
    planes = rng.integers(0, 256, (6, 9, 11, 1), np.uint8)
    stack = oclfeat.upload(planes)
    oclfeat.laplacian(stack[1:4], -1, stack[2:5])
    assert oclfeat.lastBackend() == oclfeat.BACKEND_OPENCL
    planes[2:5] = oclfeat.laplacian(planes[1:4], -1)
    assert_array_equal(stack.get(), planes)


def test_a_write_that_would_miss_the_device_raises(grey):
    image = oclfeat.upload(grey)
    for view in [image[3], image[::2], image.ravel(), image.reshape(-1), next(iter(image))]:
        with pytest.raises(ValueError, match="read-only"):
            view[0] = 0
    with pytest.raises(ValueError, match="broadcast"):
        image[:4] = grey
    assert_array_equal(image.get(), grey)


@pytest.mark.parametrize(
    "duplicate",
    [oclfeat.UMat.copy, copy.copy, copy.deepcopy, lambda u: pickle.loads(pickle.dumps(u))],
)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_copy_has_its_own_pixels(rng, shape, duplicate):
    array = rng.random(shape, np.float32)
    for part in [slice(None), slice(1, 4), slice(2, 2)]:
        image = oclfeat.upload(array)
        other = duplicate(image[part])
        image[...] = 0
        assert isinstance(other, oclfeat.UMat)
        assert_same(other, array[part])
        assert (len(other), other.ndim, other.size) == (
            len(array[part]),
            array.ndim,
            array[part].size,
        )


def test_operators(rng):
    a, b = rng.integers(1, 5, (2, 4, 3), np.int32)
    names = "eq ne lt le gt ge add sub mul truediv floordiv mod pow and_ or_ xor lshift rshift"
    for apply in map(vars(operator).get, names.split()):
        for left, right in [(oclfeat.upload(a), oclfeat.upload(b)), (a, oclfeat.upload(b))]:
            assert_same(apply(left, right), apply(a, b))
        assert_same(apply(2, oclfeat.upload(b)), apply(2, b))
    for apply in [abs, operator.neg, operator.invert]:
        assert_same(apply(oclfeat.upload(a - 3)), apply(a - 3))
    assert oclfeat.upload(a)[:1, :1] and not oclfeat.upload(a * 0)[:1, :1]
    with pytest.raises(ValueError, match="ambiguous"):
        bool(oclfeat.upload(a))


def test_a_tracking_loop_needs_no_get(grey):
    def loop(module, first, second):
        points = module.goodFeaturesToTrack(first, 30, 0.01, 5)
        moved, status, _ = module.calcOpticalFlowPyrLK(first, second, points, None)
        back = module.calcOpticalFlowPyrLK(second, first, moved, None)[0]
        is_good = abs(points - back).reshape(-1, 2).max(-1) < 1
        return (
            moved[status == 1].reshape(-1, 1, 2).tolist(),
            [point.ravel().tolist() for point, ok in zip(moved, status, strict=True) if ok],
            points[status.ravel().astype(bool) & is_good].tolist(),
            [float(moved[i][0, 0]) for i in range(len(moved)) if status[i]],
        )

    frames = grey, np.roll(grey, 2, 1)
    assert loop(oclfeat, *map(oclfeat.upload, frames)) == loop(cv2, *frames)


def test_rows_come_from_one_download_until_the_pixels_change(grey):
    image = oclfeat.upload(grey)
    roi = image[:9]
    assert roi[0].base is roi[1].base
    writes = [
        lambda: oclfeat.upload(grey[::-1], image),
        lambda: oclfeat.GaussianBlur(grey, (5, 5), 0, image),
        lambda: oclfeat.stock.add(image, 9, image),
        lambda: oclfeat.equalizeHist(image[:20], image[:20]),
        lambda: operator.ixor(image[1:], 5),
        lambda: oclfeat.pyrDown(image, roi),
    ]
    for write in writes:
        before = roi[2]
        write()
        assert roi[2].tolist() == roi.get()[2].tolist() != before.tolist()


def test_what_is_missing_says_to_call_get(grey):
    image = oclfeat.upload(grey)
    with pytest.raises(AttributeError, match=r"'argmax'; call get\(\)"):
        image.argmax()
    with pytest.raises(AttributeError, match=r"'nonesuch'$"):
        image.nonesuch()


def test_a_umat_is_not_read_as_a_list_of_its_rows(grey):
    with pytest.raises(TypeError, match="descriptors cannot take a UMat"):
        oclfeat.BFMatcher().add(oclfeat.upload(grey))
