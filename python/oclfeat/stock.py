# SPDX-License-Identifier: Apache-2.0
"""OpenCV's own functions for oclfeat's UMat, so that a chain of calls stays on the device.

They take cv2's arguments. They are bindings only: their bits may differ between devices, OpenCV
decides where they run, and lastBackend() and strict mode do not see them.
"""

from oclfeat._native._stock import *  # noqa: F403

__all__ = [name for name in dir() if name[0] != "_"]
