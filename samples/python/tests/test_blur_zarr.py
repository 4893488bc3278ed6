# SPDX-License-Identifier: Apache-2.0
"""blur_zarr.py against one call on the whole image."""

import os
import shutil
import socket
from functools import partial
from pathlib import Path

import numpy as np
import oclfeat
import psutil
import pytest
import zarr


@pytest.fixture
def blur(sample):
    return partial(sample, "blur_zarr.py")


def store_noise(shape=(40, 40), chunks=(20, 20), dtype="uint8", name="in.zarr"):
    image = np.random.default_rng(1).integers(0, 2**16, shape).astype(dtype)
    zarr.create_array(name, data=image, chunks=chunks)
    return image


def assert_is_blur_of(image, ksize=15):
    result = zarr.open_array("out.zarr", mode="r")[:]
    assert (result.shape, result.dtype) == (image.shape, image.dtype)
    assert result.tobytes() == oclfeat.GaussianBlur(image, (ksize, ksize), 0).tobytes()
    assert sorted(os.listdir()) == ["in.zarr", "out.zarr"]


def test_colour_with_last_chunks_thinner_than_the_overlap_on_its_own_cluster(blur, contents):
    image = store_noise((203, 129, 3), (50, 64, 1))
    before = contents("in.zarr")
    blur("in.zarr", "out.zarr", "--workers=2")
    assert_is_blur_of(image)
    assert contents("in.zarr") == before


@pytest.mark.parametrize(
    ("shape", "chunks", "dtype"),
    [((61, 90), (4, 37), "float32"), ((5, 150, 1), (2, 70, 1), "uint16")],
    ids=["thin chunks", "thin image"],
)
def test_the_overlap_may_exceed_every_chunk(blur, cluster, shape, chunks, dtype):
    image = store_noise(shape, chunks, dtype)
    blur("in.zarr", "out.zarr", "--ksize=31", on=cluster)
    assert_is_blur_of(image, 31)


def test_an_image_larger_than_all_workers_memory(blur, cluster, start_cluster):
    # What a worker needs for its libraries alone depends on the system.
    store_noise(name="small.zarr")
    blur("small.zarr", "small-out.zarr", on=cluster)
    with cluster.get_client() as client:
        idle = max(psutil.Process(pid).memory_info().rss for pid in client.run(os.getpid).values())
    for folder in os.listdir():
        shutil.rmtree(folder)
    limit = max(300_000_000, 2 * idle)
    block = np.random.default_rng(1).integers(0, 256, (97, 211), np.uint8)
    image = np.tile(block, (2 * limit // (38 * block.size) + 1, 38))
    assert image.nbytes > 2 * limit
    zarr.create_array("in.zarr", data=image, chunks=(1500, 1500))
    with start_cluster(memory_limit=limit) as small, small.get_client() as client:
        workers = client.run(os.getpid)
        blur("in.zarr", "out.zarr", on=small)
        assert client.run(os.getpid) == workers  # One that nears its limit is replaced.
    assert_is_blur_of(image)


def test_a_damaged_chunk_leaves_no_result(blur, cluster):
    store_noise()
    Path("in.zarr/c/1/1").write_text("damaged")
    assert "out.zarr: cannot be made" in blur("in.zarr", "out.zarr", on=cluster, status=1).stderr
    assert os.listdir() == ["in.zarr"]


def test_workers_that_do_not_see_the_files_are_refused(blur, cluster):
    store_noise()
    run = blur("/proc/self/cwd/in.zarr", "out.zarr", on=cluster, status=1)
    assert "use a shared file system" in run.stderr
    assert os.listdir() == ["in.zarr"]


def test_an_absent_scheduler_is_named(blur, monkeypatch):
    store_noise()
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "0.1s")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        run = blur("in.zarr", "out.zarr", "--scheduler", address, status=1)
    assert f"{address}: cannot reach" in run.stderr
    assert os.listdir() == ["in.zarr"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.zarr out.zarr", "missing.zarr: cannot read"),
        ("planes.zarr out.zarr", "planes.zarr: its shape is (3, 9, 9)"),
        ("in.zarr planes.zarr", "planes.zarr: this exists"),
        ("in.zarr in.zarr/c/2", "lies in the input"),
        ("in.zarr busy.zarr", "busy.zarr.partial: another run"),
        ("in.zarr out.zarr --ksize=4", "use an odd number"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(blur, cluster, contents, arguments, message):
    store_noise()
    store_noise((3, 9, 9), (1, 9, 9), name="planes.zarr")
    store_noise(name="busy.zarr.partial")
    before = contents(".")
    assert message in blur(*arguments.split(), on=cluster, status=1).stderr
    assert contents(".") == before
