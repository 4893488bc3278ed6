#!/usr/bin/env python3
# SPDX-License-Identifier: Apache-2.0
"""Tracks a folder of videos on a Dask cluster. A second run does only what is missing."""

import argparse
import hashlib
import os
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

import cv2
import oclfeat
from cluster import add_cluster_options, connect
from dask.distributed import Client, Future, KilledWorker, as_completed

HEADING = "# oclfeat's tracks of the video with the SHA-256 "


def write_tracks(video: Path, file: TextIO) -> None:
    capture = cv2.VideoCapture(str(video))
    tracker = oclfeat.FeatureTracker.create()
    file.write("frame,track,x,y,age\n")
    count = 0
    while (frame := capture.read()[1]) is not None:
        for track in tracker.track(frame):
            x, y = track.point
            file.write(f"{count},{track.id},{x:.9g},{y:.9g},{track.age}\n")
        count += 1
    if count == 0:
        raise ValueError("cannot read this as a video")
    # Some formats only estimate their length.
    if count < 0.9 * (announced := capture.get(cv2.CAP_PROP_FRAME_COUNT)):
        raise ValueError(f"it is damaged: it ends after {count} of {announced:.0f} frames")


def update(video: Path, out: Path, parts: Path) -> str:
    """Makes the video's file of tracks. This may be killed anywhere, and run twice at once."""
    with video.open("rb") as content:
        heading = f"{HEADING}{hashlib.file_digest(content, 'sha256').hexdigest()}\n"
    result = out / f"{video.name}.csv"
    if result.exists():
        with result.open(errors="replace") as old:
            old_heading = old.readline(len(heading))
        if old_heading == heading:
            return "up to date"
        if not old_heading.startswith(HEADING):
            raise FileExistsError(f"{result} is not this program's; move it away")
    part = parts / uuid.uuid4().hex
    with part.open("w") as file:
        file.write(heading)
        write_tracks(video, file)
        file.flush()
        os.fsync(file.fileno())
    part.replace(result)
    return "tracked"


def run_each(
    client: Client, task: Callable[[Path], str], videos: list[Path]
) -> Iterator[tuple[Path, "Future[str]"]]:
    left = dict(zip(client.map(task, videos, pure=False), videos, strict=True))
    for future in as_completed(left):
        if not isinstance(future.exception(), KilledWorker):
            yield left.pop(future), future
    # Dask gives up on a video that keeps crashing workers, and also on those that wait behind it.
    for video in left.values():
        yield video, client.submit(task, video, pure=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, help="a folder whose files are videos")
    parser.add_argument("out", type=Path, help="the folder for the tracks, such as walk.mp4.csv")
    add_cluster_options(parser)
    args = parser.parse_args()

    source, out = args.videos.absolute(), args.out.absolute()
    videos = sorted(path for path in source.glob("[!.]*") if not path.is_dir())
    if not videos:
        sys.exit(f"{args.videos}: this is not a folder with files in it")
    if out.resolve() == source.resolve():
        sys.exit(f"{args.out}: this is the input; name another folder")
    parts = out / ".partial-tracks"
    try:
        parts.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        sys.exit(f"{args.out}: cannot be written: {error.strerror}")

    failures = 0
    try:
        with connect(args, source, parts) as client:
            for video, future in run_each(client, partial(update, out=out, parts=parts), videos):
                try:
                    print(f"{video.name}: {future.result()}", flush=True)
                except Exception as error:
                    print(f"{video.name}: {error}", file=sys.stderr)
                    failures += 1
    finally:
        shutil.rmtree(parts, ignore_errors=True)
    if failures:
        sys.exit(f"{failures} of {len(videos)} videos failed")


if __name__ == "__main__":
    main()
