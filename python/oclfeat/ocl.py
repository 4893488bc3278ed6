# SPDX-License-Identifier: Apache-2.0
"""The switches of cv2.ocl, for the OpenCV inside this package."""

from oclfeat._native import finish, haveOpenCL, setUseOpenCL, useOpenCL

__all__ = ["finish", "haveOpenCL", "setUseOpenCL", "useOpenCL"]
