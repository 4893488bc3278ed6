#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Blurs a Zarr image of any size on a Dask cluster, with the result of one call on all of it."""

import argparse
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import oclfeat
import zarr
from cluster import add_cluster_options, connect
from numpy.typing import NDArray


def blur(tile: NDArray[Any], ksize: int) -> NDArray[Any]:
    return oclfeat.GaussianBlur(tile, (ksize, ksize), 0).reshape(tile.shape)


def write_blurred(image: da.Array, ksize: int, out: Path) -> None:
    # One pixel gives the result's type, or the error for a bad argument.
    pixel = blur(np.zeros((1, 1, *image.shape[2:]), image.dtype), ksize)
    depth = {axis: min(ksize // 2, image.shape[axis]) for axis in (0, 1)}
    # With no boundary of Dask's, the image's outer edges get oclfeat's own border.
    blurred = image.map_overlap(partial(blur, ksize=ksize), depth, boundary="none", meta=pixel)
    chunks = tuple(map(int, image.chunksize))
    result: Any = zarr.create_array(out, shape=image.shape, chunks=chunks, dtype=pixel.dtype)
    # Dask moves the edges of chunks that are thinner than the overlap. Back on Zarr's grid, no two
    # tasks write one file.
    da.store(blurred.rechunk(chunks), result, lock=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="a Zarr array: rows, columns and maybe channels")
    parser.add_argument("out", type=Path, help="the Zarr array to make; it must not exist")
    parser.add_argument("--ksize", type=int, default=15, help="the kernel's odd side (default: 15)")
    add_cluster_options(parser)
    args = parser.parse_args()

    source, out = args.image.absolute(), args.out.absolute()
    try:
        image = da.from_zarr(zarr.open_array(source, mode="r"))
    except (OSError, ValueError) as error:
        sys.exit(f"{args.image}: cannot read this as a Zarr array: {error}")
    if image.size == 0 or image.ndim not in (2, 3) or np.prod(image.shape[2:]) > 4:
        sys.exit(f"{args.image}: its shape is {image.shape}; use rows, columns and 1 to 4 channels")
    if out.exists() or out.resolve().is_relative_to(source.resolve()):
        sys.exit(f"{args.out}: this exists or lies in the input; name a new folder")

    # Zarr reads missing chunks as blank, so the result gets its name only when it is whole.
    part = out.with_name(f"{out.name}.partial")
    if part.exists():
        sys.exit(f"{part}: another run is writing this, or was killed; in that case remove it")
    try:
        part.mkdir()
        try:
            with connect(args, source, part):
                write_blurred(image.rechunk({2: -1} if image.ndim == 3 else {}), args.ksize, part)
            part.rename(out)
        finally:
            shutil.rmtree(part, ignore_errors=True)
    except Exception as error:  # Each of Zarr's codecs has errors of its own.
        sys.exit(f"{args.out}: cannot be made from {args.image}: {error}")


if __name__ == "__main__":
    main()
