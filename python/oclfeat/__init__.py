# SPDX-License-Identifier: Apache-2.0
"""Filters, detectors and a matcher with OpenCV's answers, and a tracker, on any OpenCL device.

Where cv2 has the function, the one here takes the same arguments. A NumPy array runs on the CPU.
upload(array) gives a UMat, which runs on the device and stays there until its get().
FeatureTracker takes arrays to a GPU itself, and after setOffload(True) so does every call that
returns a list. `python -m oclfeat` lists and checks the devices.
"""

import typing as _typing

from oclfeat import _native, _pickles
from oclfeat import ocl as ocl
from oclfeat import stock as stock
from oclfeat._native import *  # noqa: F403
from oclfeat._records import KeyPoints as KeyPoints
from oclfeat._records import Matches as Matches
from oclfeat._records import Track as Track
from oclfeat._records import Tracks as Tracks

__version__: str = _native.VERSION

_pickles.register()

# cv2's other names for the same things.
filter2D = _native.convolve
Laplacian = _native.laplacian
BFMatcher_create = _native.BFMatcher.create
DescriptorMatcher_create = _native.DescriptorMatcher.create
FastFeatureDetector_create = _native.FastFeatureDetector.create
FeatureTracker_create = _native.FeatureTracker.create
FeatureTracker_Params = _native.FeatureTracker.Params
GFTTDetector_create = _native.GFTTDetector.create
GridDetector_create = _native.GridDetector.create
GridDetector_Params = _native.GridDetector.Params
ORB_create = _native.ORB.create
SparsePyrLKOpticalFlow_create = _native.SparsePyrLKOpticalFlow.create

if not _typing.TYPE_CHECKING:  # Without it, help() lists nothing that was defined elsewhere.
    __all__ = [name for name in dir() if name[0] != "_"]
