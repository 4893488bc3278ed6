# SPDX-License-Identifier: Apache-2.0
"""UMats, their pool, pinned arrays, and threads."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import oclfeat
import pytest
from numpy.testing import assert_array_equal
from oclfeat._check import bits_of


def test_an_upload_is_a_copy_that_chains(colour):
    source = colour.copy()
    image = oclfeat.upload(source)
    source[...] = 0
    result = oclfeat.Sobel(oclfeat.pyrDown(image), cv2.CV_16S, 1, 0)
    assert oclfeat.lastBackend() == oclfeat.BACKEND_OPENCL
    expected = cv2.Sobel(cv2.pyrDown(colour), cv2.CV_16S, 1, 0)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    assert_array_equal(result.get(), expected)
    assert oclfeat.upload(source, image) is image and not image.get().any()


def test_views_stay_inside_their_parent(grey):
    parent = oclfeat.upload(grey)
    assert_array_equal(oclfeat.UMat(parent, (9, 5, 20, 30)).get(), grey[5:35, 9:29])
    assert oclfeat.UMat(4, 5, oclfeat.CV_32FC2).shape == (4, 5, 2)
    assert oclfeat.UMat().get() is None
    for arguments in [(parent, (0, 98), (0, 5)), (parent, (9, 5, 2**31 - 1, 3)), (4, -1, 0)]:
        with pytest.raises(oclfeat.error, match="UMat: rows"):
            oclfeat.UMat(*arguments)


def test_results_are_pooled_and_never_shared(grey):
    image = oclfeat.upload(np.tile(grey, (4, 4)))
    oclfeat.finish()
    oclfeat.releaseScratch()
    for _ in range(20):
        one = oclfeat.laplacian(image, cv2.CV_32F).get().nbytes
    assert one <= oclfeat.pooledBytes() < 3 * one
    before = oclfeat.pooledBytes()
    kept = [oclfeat.laplacian(image, cv2.CV_32F, delta=i) for i in range(5)]
    assert oclfeat.pooledBytes() < before
    for i, result in enumerate(kept):
        assert_array_equal(result.get(), kept[0].get() + i)
    del kept
    oclfeat.releaseScratch()
    assert oclfeat.pooledBytes() == 0


def test_a_pinned_array_goes_up_and_down_and_its_views_keep_it(colour):
    pinned = oclfeat.pinnedArray(colour.shape)
    assert pinned.dtype == np.uint8 and pinned.flags.c_contiguous
    pinned[...] = colour
    assert oclfeat.GaussianBlur(oclfeat.upload(pinned), (5, 5), 0).get(pinned) is pinned
    rows = pinned[5:20, 3:]
    del pinned
    assert_array_equal(oclfeat.upload(rows).get(), cv2.GaussianBlur(colour, (5, 5), 0)[5:20, 3:])
    assert_array_equal(oclfeat.laplacian(rows, -1), cv2.Laplacian(rows.copy(), -1))
    with pytest.raises(TypeError, match=r"dtype .*int64"):
        oclfeat.pinnedArray((4, 4), np.int64)
    with pytest.raises(oclfeat.error, match="shape"):
        oclfeat.pinnedArray([4])


@pytest.mark.parametrize("pin", [False, True])
def test_the_tracker_takes_arrays_to_a_gpu(grey, pin):
    frame = oclfeat.pinnedArray(grey.shape) if pin else np.empty_like(grey)
    tracker, reference = oclfeat.FeatureTracker.create(), oclfeat.FeatureTracker.create()
    on_gpu = any(device.chosen and device.kind == "GPU" for device in oclfeat.devices())
    for shift in range(3):
        frame[...] = np.roll(grey, shift, 1)
        tracks = tracker.track(frame)
        assert oclfeat.lastBackend() == (oclfeat.BACKEND_OPENCL if on_gpu else oclfeat.BACKEND_CPU)
        assert_array_equal(tracks.point, reference.track(oclfeat.upload(frame)).point)
    assert (tracks.age == 2).any()


def test_offloading_changes_no_result(grey):
    image = np.tile(grey, (5, 6))
    on_gpu = any(device.chosen and device.kind == "GPU" for device in oclfeat.devices())
    assert not oclfeat.isOffloading()
    expected = oclfeat.ORB_create().detectAndCompute(image, None)
    oclfeat.setOffload(True)
    try:
        assert oclfeat.isOffloading()
        found = oclfeat.ORB_create().detectAndCompute(image, None)
    finally:
        oclfeat.setOffload(False)
    assert oclfeat.lastBackend() == (oclfeat.BACKEND_OPENCL if on_gpu else oclfeat.BACKEND_CPU)
    assert isinstance(found[1], np.ndarray) and bits_of(found) == bits_of(expected)


def test_another_thread_runs_during_a_call(grey):
    image = np.tile(grey, (8, 8))
    go, events = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and events.append("ran"))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Only a call that lets go of the GIL can hand over.
    try:
        other.start()
        go.set()
        for _ in range(1000):
            if not events:
                oclfeat.cornerHarris(image, 5, 3, 0.04)
        assert events
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_an_object_and_each_others_results(path, grey):
    detector = oclfeat.GridDetector.create()
    images = [np.roll(grey, i, 0)[: 60 + i % 5] for i in range(40)]

    def detect(image):
        found = detector.detect(image)
        path.assert_ran()
        return [k.pt for k in found]

    def blur(image):
        return oclfeat.GaussianBlur(path.put(image), (5, 5), 0)

    expected = [detect(blur(image)) for image in images]
    with ThreadPoolExecutor(4) as blurring, ThreadPoolExecutor(4) as detecting:
        assert list(detecting.map(detect, blurring.map(blur, images))) == expected


def test_calls_leak_no_references(path, grey):
    image, dst, points = path.put(grey), path.put(grey.copy()), np.float32([[40, 40]])
    watched = [image, dst, points, np.dtype(np.float32)]
    detector = oclfeat.GridDetector.create()

    def counts():
        for _ in range(20):
            oclfeat.convolve(image, -1, [[1]], dst)
            oclfeat.calcOpticalFlowPyrLK(image, [image], points.astype(float), points)
            detector.replenish([image], [points])
            with pytest.raises(TypeError):
                oclfeat.convolve(image, -1, points, dst, anchor=0)
        return [sys.getrefcount(value) for value in watched]

    assert counts() == counts()
