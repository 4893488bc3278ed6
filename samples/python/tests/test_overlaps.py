# SPDX-License-Identifier: Apache-2.0
"""Each overlap in docs/dask.md gives the whole image's bits, and the next smaller one does not."""

import re
from functools import partial
from pathlib import Path

import dask.array as da
import numpy as np
import oclfeat
import pytest
from oclfeat import CV_16S, CV_32F

rng = np.random.default_rng(1)
BYTES = rng.integers(0, 256, (149, 203), np.uint8)
FLOATS = rng.random(BYTES.shape, np.float32)
WEIGHTS = rng.normal(size=(15, 15)).astype(np.float32)


@pytest.fixture(params=[False, True], ids=["ndarray", "UMat"])
def on_path(request):
    """Makes a function of arrays run on one path, and fail on the other."""
    put = oclfeat.upload if request.param else np.asarray
    backend = oclfeat.BACKEND_OPENCL if request.param else oclfeat.BACKEND_CPU

    def call(function, *images):
        result = function(*map(put, images))
        assert oclfeat.lastBackend() == backend, oclfeat.lastFallbackReason()
        return np.asarray(result)

    return lambda function: partial(call, function)


def tiles_equal_whole(function, image, overlap, boundary="none"):
    whole = function(image)
    chunks = da.from_array(image, (37, 45))  # The last are 1 high and 23 wide.
    tiled = chunks.map_overlap(function, overlap, boundary=boundary, meta=whole)
    return tiled.compute(scheduler="sync").tobytes() == whole.tobytes()


def assert_overlap(function, image, overlap, **options):
    assert tiles_equal_whole(function, image, overlap, **options)
    assert not tiles_equal_whole(function, image, overlap - 1, **options)


def case(overlap, name, *arguments, image=BYTES, **options):
    def function(source):
        return getattr(oclfeat, name)(source, *arguments, **options)

    return pytest.param(function, image, overlap, id=f"{name}-{overlap}")


@pytest.mark.parametrize(
    ("function", "image", "overlap"),
    [
        case(6, "convolve", -1, WEIGHTS[:13, :13], image=FLOATS),
        case(7, "convolve", CV_32F, (4 * WEIGHTS).round()),
        case(3, "convolve", CV_32F, WEIGHTS[:4, :4], anchor=(0, 1)),
        case(4, "sepFilter2D", -1, WEIGHTS[0, :9], WEIGHTS[1, :4], image=FLOATS),
        case(2, "GaussianBlur", (5, 5), 0, borderType=oclfeat.BORDER_CONSTANT),
        case(round(6 * 1.0 + 1) // 2, "GaussianBlur", (0, 0), 1.0),
        case(round(8 * 1.3 + 1) // 2, "GaussianBlur", (0, 0), 1.3, image=FLOATS),
        case(1, "Sobel", CV_16S, 1, 0, ksize=1),
        case(2, "Sobel", CV_16S, 1, 1, ksize=5, borderType=oclfeat.BORDER_REPLICATE),
        case(1, "Scharr", CV_16S, 0, 1, borderType=oclfeat.BORDER_REFLECT),
        case(1, "laplacian", CV_16S),
        case(2, "laplacian", CV_16S, ksize=5),
        case(int(4 * 1.4 + 0.5), "laplacianOfGaussian", 1.4),
        case(4, "laplacianEnergy"),
        case(2 // 2 + 1, "cornerHarris", 2, 1, 0.04),
        case(8 // 2 + 1, "cornerHarris", 8, 3, 0.04, image=FLOATS),
        case(11 // 2 + 5 // 2, "cornerMinEigenVal", 11, ksize=5),
        case(3, "fastScore", 10),
    ],
)
def test_images(on_path, function, image, overlap):
    assert_overlap(on_path(function), image, overlap)


@pytest.mark.parametrize("on_path", [True], indirect=True, ids=["UMat"])
@pytest.mark.parametrize(
    ("function", "image", "overlap"),
    [
        case(7, "convolve", -1, WEIGHTS, image=FLOATS),
        case(9 // 2 + 1, "cornerHarris", 9, 3, 0.04, image=FLOATS),
    ],
)
def test_what_is_exact_only_on_the_device(on_path, function, image, overlap):
    assert_overlap(on_path(function), image, overlap)


def test_gradients(on_path):
    respond = on_path(partial(oclfeat.cornerHarrisFromGradients, blockSize=(5, 5), k=0.04))
    assert_overlap(lambda dx: respond(dx, dx * dx), FLOATS, 2)


def test_a_wrapped_border_needs_a_periodic_boundary(on_path):
    blur = partial(oclfeat.GaussianBlur, ksize=(5, 5), sigmaX=0, borderType=oclfeat.BORDER_WRAP)
    assert_overlap(on_path(blur), BYTES, 2, boundary="periodic")
    assert not tiles_equal_whole(on_path(blur), BYTES, 2)


def fast(image, suppress):
    return [(*k.pt, k.response) for k in oclfeat.FAST(image, 10, suppress)]


@pytest.mark.parametrize(
    ("detect", "overlap"),
    [(partial(fast, suppress=True), 4), (partial(fast, suppress=False), 3), (oclfeat.fastNMS, 1)],
    ids=["FAST", "FAST without suppression", "fastNMS"],
)
def test_points(on_path, detect, overlap):
    def marks(image):
        marked = np.zeros(image.shape)
        for point in on_path(detect)(image):
            x, y, *response = point.ravel()
            marked[int(y), int(x)] = 1 + sum(response)
        return marked

    assert_overlap(marks, BYTES, overlap)


@pytest.mark.parametrize(("level", "overlap"), [(1, 2), (2, 8), (3, 16)])
def test_pyramids(on_path, level, overlap):
    step = 2**level
    reduce = on_path(lambda image: oclfeat.buildPyramid(image, level)[level])

    def tiles_equal(overlap):
        wide = da.overlap.overlap(
            da.from_array(BYTES, (40, 56)), overlap, "none", allow_rechunk=False
        )
        sizes = [[-(-size // step) for size in axis] for axis in wide.chunks]
        small = wide.map_blocks(reduce, chunks=sizes, meta=BYTES)
        tiled = da.overlap.trim_overlap(small, overlap // step, "none")
        return np.array_equal(tiled.compute(scheduler="sync"), reduce(BYTES))

    assert tiles_equal(overlap)
    assert not tiles_equal(overlap - step)


def test_the_manuals_examples_give_the_whole_images_results():
    page = (Path(__file__).parents[3] / "docs/dask.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    grey = np.tile(BYTES, (8, 6))
    da.from_array(grey, 512).to_zarr("grey.zarr")
    names = {}
    exec("\n".join(examples), names)
    np.testing.assert_array_equal(names["response"], oclfeat.cornerHarris(grey, 3, 3, 0.04))
    np.testing.assert_array_equal(names["half"], oclfeat.pyrDown(grey))
