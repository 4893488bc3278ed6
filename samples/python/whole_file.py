# SPDX-License-Identifier: Apache-2.0
"""Writes a program's result whole or not at all, which cv2.imwrite does not on a full disk."""

import os
import shutil
import sys
import tempfile
from pathlib import Path


def write_whole(path: Path, content: bytes, *sources: Path) -> None:
    """Exits with a message if that fails, or if `path` is one of the program's `sources`."""
    try:
        if path.exists():
            if any(map(path.samefile, sources)):
                sys.exit(f"{path}: this is the input; name another file")
            with path.open("ab") as old:  # A rename would replace a read-only file too.
                if not path.is_file():  # A pipe or a device.
                    old.write(content)
                    return
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            part = Path(folder, target.name)
            with part.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, part)
            part.replace(target)
    except OSError as error:
        sys.exit(f"{path}: cannot be written: {error.strerror}")
