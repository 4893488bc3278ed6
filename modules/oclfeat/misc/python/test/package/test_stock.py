# SPDX-License-Identifier: Apache-2.0
"""oclfeat.stock passes each argument to OpenCV in its place."""

import pickle
import pydoc

import cv2
import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oclfeat import stock

# Whole and half pixels, at which every OpenCV and device interpolates alike.
SHIFT = np.float64([[1, 0, 3], [0, 1, -2], [0, 0, 1]])
Y, X = np.mgrid[:45, :67].astype(np.float32)
MASK = np.uint8(X > Y)
BACKWARDS = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
CALLS = [
    ("cvtColor", lambda f, a, b: f(a, cv2.COLOR_BGR2GRAY)),
    ("cvtColor", lambda f, a, b: f(a, cv2.COLOR_BGR2RGBA, dstCn=4)),
    ("resize", lambda f, a, b: f(a, (134, 90))),
    ("resize", lambda f, a, b: f(a, None, fx=2, fy=4, interpolation=cv2.INTER_NEAREST)),
    ("remap", lambda f, a, b: f(a, X + 5.5, Y - 2, cv2.INTER_LINEAR, borderValue=(8, 0, 90))),
    ("remap", lambda f, a, b: f(a, np.dstack([Y, X]), None, 0, borderMode=cv2.BORDER_REFLECT)),
    ("warpAffine", lambda f, a, b: f(a, SHIFT[:2], (70, 30), borderValue=200)),
    ("warpAffine", lambda f, a, b: f(a, SHIFT[:2], (70, 30), None, BACKWARDS, cv2.BORDER_WRAP)),
    ("warpPerspective", lambda f, a, b: f(a, SHIFT, (70, 30), None, BACKWARDS, 0, (1, 50, 9))),
    ("pyrUp", lambda f, a, b: f(a)),
    ("add", lambda f, a, b: f(a, b)),
    ("add", lambda f, a, b: f(a, (10, 20, 30, 0), mask=MASK, dtype=cv2.CV_16S)),
    ("subtract", lambda f, a, b: f(a, b, dtype=cv2.CV_32F)),
    ("subtract", lambda f, a, b: f((200, 100, 50, 0), a, mask=MASK)),
    ("absdiff", lambda f, a, b: f(a, b)),
    ("absdiff", lambda f, a, b: f(a, (90,))),
    ("add", lambda f, a, b: f(a, 50)),
    ("subtract", lambda f, a, b: f(255, a)),
    ("multiply", lambda f, a, b: f(a, 2.0)),
    ("multiply", lambda f, a, b: f(a, b, scale=0.25, dtype=cv2.CV_32F)),
    ("addWeighted", lambda f, a, b: f(a, 0.25, b, 2, -70, dtype=cv2.CV_16S)),
    ("convertScaleAbs", lambda f, a, b: f(a, alpha=2, beta=-300)),
    ("threshold", lambda f, a, b: f(a, 100, 200, cv2.THRESH_BINARY_INV)[1]),
    ("dilate", lambda f, a, b: f(a, None, iterations=2)),
    ("erode", lambda f, a, b: f(a, np.eye(3, 5, dtype=np.uint8))),
    ("erode", lambda f, a, b: f(a, np.ones((3, 3), np.uint8), None, (0, 2), 1, 0, (9, 9, 9))),
    ("meanStdDev", lambda f, a, b: f(a, mask=MASK)[0]),
    ("meanStdDev", lambda f, a, b: f(a)[1]),
]


@pytest.mark.parametrize(("name", "call"), CALLS, ids=[name for name, _ in CALLS])
def test_a_call_is_cv2s(path, colour, name, call):
    other = colour[::-1]
    result = call(getattr(stock, name), path.put(colour), other)
    assert isinstance(result, oclfeat.UMat if path.on_device else np.ndarray)
    expected = call(getattr(cv2, name), colour, other)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    # OpenCV's versions and its kernels round these differently.
    rounds = name in {"cvtColor", "resize", "remap", "pyrUp", "addWeighted"}
    assert_allclose(np.asarray(result), expected, rtol=1e-6, atol=rounds)


def test_numbers_come_back(path, grey):
    image = grey.clip(1, 254)
    image[70, 3], image[8, 90], image[0, 0] = 0, 255, 0
    mask = np.ones_like(image, bool)
    mask[0] = False
    assert stock.minMaxLoc(path.put(image), mask) == (0, 255, (3, 70), (90, 8))
    otsu = (0, 255, stock.THRESH_OTSU)
    assert stock.threshold(path.put(grey), *otsu)[0] == cv2.threshold(grey, *otsu)[0]


def test_a_chain_mixes_ours_and_opencvs_on_rois(colour):
    def chain(module, opencv, image):
        grey = opencv.cvtColor(opencv.add(image[2:, 3:], image[:-2, :-3]), cv2.COLOR_BGR2BGRA)
        return module.pyrDown(opencv.convertScaleAbs(module.Sobel(grey, cv2.CV_16S, 1, 0)))

    result = chain(oclfeat, stock, oclfeat.upload(colour))
    assert oclfeat.lastBackend() == oclfeat.BACKEND_OPENCL
    assert_array_equal(result.get(), chain(cv2, cv2, colour))


def test_masked_pixels_of_dst_stay(path, colour):
    dst = path.put(np.full_like(colour, 7))
    assert stock.add(path.put(colour), colour, dst, MASK) is dst
    assert_array_equal(dst, cv2.add(colour, colour, np.full_like(colour, 7), MASK))
    with pytest.raises(TypeError, match="dst cannot take"):
        stock.add(path.put(colour), colour, np.zeros_like(colour)[:, ::-1], MASK)


def test_opencvs_refusal_is_an_error(path, grey):
    with pytest.raises(oclfeat.error, match=r"(?i)channels"):
        stock.cvtColor(path.put(grey), stock.COLOR_BGR2GRAY)


def test_a_stack_is_refused(path, colour):
    with pytest.raises(ValueError, match=r"src .*a stack"):
        stock.cvtColor(path.put(colour[None]), stock.COLOR_BGR2GRAY)


def test_its_names_are_cv2s_and_are_documented():
    names = {name for name in stock.__all__ if callable(getattr(stock, name))}
    assert names == {"minMaxLoc", *dict(CALLS)}
    manual = pydoc.render_doc(stock)
    for name in names:
        assert f"{name}(src" in manual and not hasattr(oclfeat, name)
        assert pickle.loads(pickle.dumps(getattr(stock, name))) is getattr(stock, name)
    for name in set(stock.__all__) - names:
        assert getattr(stock, name) == getattr(cv2, name)
