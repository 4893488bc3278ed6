# SPDX-License-Identifier: Apache-2.0
"""The binding under test: cv2.oclfeat if this cv2 has it, and otherwise the package."""

import importlib

import cv2

IS_PACKAGE = not hasattr(cv2, "oclfeat")
oclfeat = importlib.import_module("oclfeat") if IS_PACKAGE else cv2.oclfeat
# Where its base classes and its UMat come from.
bases = oclfeat if IS_PACKAGE else cv2
UMat = bases.UMat
