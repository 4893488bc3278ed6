# SPDX-License-Identifier: Apache-2.0
"""Pictures for the tests, written and read without OpenCV."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

EXIF_ORIENTATION = 0x0112


def blocks(width, height, seed=1):
    """Overlapping grey rectangles under a little noise: many corners, none alike."""
    random = np.random.default_rng(seed)
    picture = np.full((height, width), 110.0)
    for _ in range(width * height // 150):
        x, y = random.integers(-8, width), random.integers(-8, height)
        w, h = random.integers(8, 24, 2)
        picture[max(y, 0) : y + h, max(x, 0) : x + w] = random.integers(20, 235)
    return (picture + random.integers(-3, 4, picture.shape)).astype(np.uint8)


def noise(shape, dtype=np.uint8):
    return np.random.default_rng(2).integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def narrow_16_bit(picture):
    """As a thermal camera gives it: about 500 counts, far from zero."""
    return picture.astype(np.uint16) * 2 + 13000


def save(path, picture, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).save(path, **options)


def load(path):
    with Image.open(path) as image:
        return np.asarray(image)


def orientation(value):
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = value
    return exif


def save_rgba_16(path, picture):
    """Pillow has no 16-bit colour."""

    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    height, width, _ = picture.shape
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in picture)
    Path(path).write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 16, 6, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


def png_bit_depth(path):
    return Path(path).read_bytes()[24]


def save_video(path, frames):
    """Motion JPEG in an AVI file, which OpenCV reads even without FFmpeg."""

    def chunk(kind, body):
        return kind + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)

    height, width = frames[0].shape
    count = len(frames)
    movie, index = bytearray(b"movi"), bytearray()
    for frame in frames:
        stream = io.BytesIO()
        Image.fromarray(frame).convert("RGB").save(stream, "JPEG", quality=95)
        index += b"00dc" + struct.pack("<3I", 0x10, len(movie), stream.tell())
        movie += chunk(b"00dc", stream.getvalue())
    main = struct.pack("<10I16x", 40000, 0, 0, 0x10, count, 0, 1, 0, width, height)
    timing = b"vidsMJPG" + struct.pack("<12x4I12x4H", 1, 25, 0, count, 0, 0, width, height)
    layout = struct.pack("<3I2H4s20x", 40, width, height, 1, 24, b"MJPG")
    streams = chunk(b"LIST", b"strl" + chunk(b"strh", timing) + chunk(b"strf", layout))
    header = chunk(b"LIST", b"hdrl" + chunk(b"avih", main) + streams)
    body = b"AVI " + header + chunk(b"LIST", movie) + chunk(b"idx1", index)
    Path(path).write_bytes(chunk(b"RIFF", body))


def cut_short(path):
    content = Path(path).read_bytes()
    Path(path).write_bytes(content[: len(content) * 6 // 11])
