# SPDX-License-Identifier: Apache-2.0
"""Filters, detectors and a matcher with OpenCV's answers, and a tracker, on any OpenCL device.

Where cv2 has the function, the one here takes the same arguments. A NumPy array runs on the CPU.
upload(array) gives a UMat, which runs on the device and stays there until its get().
FeatureTracker takes arrays to a GPU itself. `python -m oclfeat` lists and checks the devices.
"""

import copyreg as _copyreg

from oclfeat import _native
from oclfeat import ocl as ocl
from oclfeat._native import *  # noqa: F403
from oclfeat._tracks import Track as Track
from oclfeat._tracks import Tracks as Tracks

__version__: str = _native.VERSION

# As in cv2, a function is pickled by its name, and a function or a method is its own copy.
for _function in (_native.upload, _native.UMat.get, _native.Shape().__repr__):
    _copyreg.pickle(type(_function), lambda function: function.__qualname__)

# cv2's other names for the same things.
filter2D = _native.convolve
Laplacian = _native.laplacian
BFMatcher_create = _native.BFMatcher.create
FastFeatureDetector_create = _native.FastFeatureDetector.create
FeatureTracker_create = _native.FeatureTracker.create
FeatureTracker_Params = _native.FeatureTracker.Params
GFTTDetector_create = _native.GFTTDetector.create
GridDetector_create = _native.GridDetector.create
GridDetector_Params = _native.GridDetector.Params
ORB_create = _native.ORB.create
