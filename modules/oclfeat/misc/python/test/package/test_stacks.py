# SPDX-License-Identifier: Apache-2.0
"""Arrays of four axes, and the UMats that hold them."""

import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_array_equal

KERNEL = np.float32([[1, 2, 0], [0, -3, 1], [1, 0, -1]])

# Each function's channels, and the arguments that follow its source.
CALLS = {
    "convolve": (3, oclfeat.CV_32F, KERNEL),
    "filter2D": (1, oclfeat.CV_32F, KERNEL),
    "sepFilter2D": (1, oclfeat.CV_32F, KERNEL[0], KERNEL[1]),
    "GaussianBlur": (3, (5, 5), 0),
    "Sobel": (3, oclfeat.CV_16S, 1, 0),
    "Scharr": (3, oclfeat.CV_16S, 1, 0),
    "laplacian": (1, oclfeat.CV_32F),
    "laplacianOfGaussian": (1, 1.0),
    "laplacianEnergy": (3,),
    "cornerHarris": (1, 3, 3, 0.04),
    "cornerMinEigenVal": (1, 3),
    "fastScore": (1, 20),
    "pyrDown": (3,),
}


@pytest.fixture
def stack(rng):
    return rng.integers(0, 256, (4, 21, 35, 3), dtype=np.uint8)


def blur(src, dst=None):
    return oclfeat.GaussianBlur(src, (5, 5), 0, dst)


def blurred_alone(stack):
    return np.stack([np.atleast_3d(blur(plane.copy())) for plane in stack])


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("planes", [1, 4])
def test_a_stack_gives_its_planes_results(path, stack, name, planes):
    function, (channels, *rest) = getattr(oclfeat, name), CALLS[name]
    stack = stack[:planes, ..., :channels]
    alone = [np.atleast_3d(path.get(function(path.put(plane), *rest))) for plane in stack]
    result = path.get(function(path.put(stack), *rest))
    assert result.shape == (planes, *alone[0].shape)
    assert_array_equal(result, alone)
    assert "A stack of shape" in function.__doc__


def test_gradients_and_pyramids(path, stack):
    dx, dy = np.float32(stack[..., :1]), np.float32(stack[..., 1:2])
    result = path.get(oclfeat.cornerHarrisFromGradients(path.put(dx), path.put(dy), (3, 3), 0.04))
    levels = [path.get(level) for level in oclfeat.buildPyramid(path.put(stack), 2)]
    assert [level.shape for level in levels] == [(4, 21, 35, 3), (4, 11, 18, 3), (4, 6, 9, 3)]
    for i, plane in enumerate(stack):
        alone = oclfeat.cornerHarrisFromGradients(path.put(dx[i]), path.put(dy[i]), (3, 3), 0.04)
        assert_array_equal(result[i, ..., 0], path.get(alone))
        for level, expected in zip(levels, oclfeat.buildPyramid(plane, 2), strict=True):
            assert_array_equal(level[i], expected)


VIEWS = {
    "every other plane": lambda a: a[::2],
    "planes reversed": lambda a: a[::-1],
    "crop": lambda a: a[1:, 2:-3, 4:-5],
    "one row": lambda a: a[:, 3:4],
    "one column": lambda a: a[:, :, 3:4],
    "rows as planes": lambda a: a.transpose(1, 0, 2, 3),
    "new axis": lambda a: a[..., 0].copy()[..., None],
    "fortran": np.asfortranarray,
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS.keys())
def test_a_view_is_a_whole_stack(path, stack, view):
    expected = blurred_alone(view(stack))
    assert_array_equal(path.get(blur(path.put(view(stack)))), expected)

    dst = view(np.zeros_like(stack))
    assert blur(path.put(view(stack)), dst) is dst
    assert_array_equal(dst, expected)
    dst[...] = 0
    assert oclfeat.upload(expected).get(dst) is dst
    assert_array_equal(dst, expected)


def test_in_place_and_destinations_that_do_not_fit(path, stack):
    expected = blurred_alone(stack)
    given = path.put(stack.copy())
    assert blur(given, given) is given
    assert_array_equal(path.get(given), expected)

    image = np.zeros_like(stack[0])
    assert_array_equal(blur(path.put(stack[:1]), image), expected[:1])
    assert blur(path.put(stack[0]), image[None]).shape == image.shape
    assert not image.any()
    assert blur(path.put(stack[0]), given).shape == image.shape


def test_a_large_result_is_numpys(rng):
    stack = rng.integers(0, 256, (5, 1024, 1024, 1), dtype=np.uint8)
    result = blur(stack)
    assert result.flags.owndata and result.shape == stack.shape
    assert_array_equal(result, blurred_alone(stack))


def test_a_umat_and_a_pinned_array_hold_a_stack(stack):
    for array in [stack, stack[:1, ..., :1], stack[:0]]:
        pinned = oclfeat.pinnedArray(array.shape)
        pinned[...] = array
        for held in [
            oclfeat.upload(array),
            oclfeat.UMat(pinned),
            oclfeat.UMat(oclfeat.UMat(array)),
        ]:
            assert held.shape == np.asarray(held).shape == array.shape
            assert str(array.shape) in repr(held)
            assert_array_equal(held.get(), array)
    with pytest.raises(oclfeat.error, match="m is a stack"):
        oclfeat.UMat(oclfeat.upload(stack), (0, 2), (0, 2))
    with pytest.raises(oclfeat.error, match="-1 planes"):
        oclfeat.pinnedArray((-1, -1, 4, 1))


def test_what_is_refused(path, stack):
    with pytest.raises(oclfeat.error, match="src is empty"):
        blur(path.put(stack[:0]))
    with pytest.raises(ValueError, match=r"or a stack of \(planes"):
        blur(stack[None])
    grey = path.put(stack[..., :1])
    for call in [
        lambda: oclfeat.equalizeHist(grey),
        lambda: oclfeat.goodFeaturesToTrack(grey, 10, 0.01, 5),
        lambda: oclfeat.convolve(stack, -1, grey),
        lambda: oclfeat.FeatureTracker.create().track(grey),
    ]:
        with pytest.raises(
            oclfeat.error if path.on_device else ValueError, match="cannot be a stack"
        ):
            call()
