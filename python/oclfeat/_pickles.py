# SPDX-License-Identifier: Apache-2.0
"""Pickles and copies the package's objects.

A pickle is the call load(version, kind, *state). Every later release must read it, so that
function's name and place, the kinds and the states of each version never change.
"""

import copyreg
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from oclfeat import _native
from oclfeat._native import BFMatcher, FeatureTracker, GridDetector
from oclfeat._records import KeyPoints, Matches, Track, Tracks

VERSION = 1


class Kind(NamedTuple):
    type: type
    state_of: Callable[[Any], tuple[Any, ...]]
    restore: Callable[..., Any]


def by_fields(type_: type) -> Kind:
    return Kind(
        type_,
        lambda value: ({name: getattr(value, name) for name in vars(type_) if name[0] != "_"},),
        lambda fields: type_(**fields),
    )


def by_settings(
    type_: type,
    create: Callable[[], Any],
    contents_of: Callable[[Any], tuple[Any, ...]] = lambda _: (),
    fill: Callable[..., None] = lambda _: None,
) -> Kind:
    """The state is the text of a settings file, and then whatever else the object holds."""

    def restore(settings: str, *contents: object) -> object:
        made = create()
        _native._readSettingsText(made, settings)
        fill(made, *contents)
        return made

    return Kind(type_, lambda value: (_native._settingsText(value), *contents_of(value)), restore)


def add_sets(matcher: BFMatcher, sets: tuple[Any, ...]) -> None:
    for one in sets:  # A list that held a UMat would take its arrays to the device too.
        matcher.add([one])


KINDS = {
    "BFMatcher": by_settings(BFMatcher, BFMatcher, lambda m: (_native._trainSets(m),), add_sets),
    "CLAHE": by_settings(_native.CLAHE, _native.createCLAHE),
    "Device": by_fields(_native.Device),
    "FastFeatureDetector": by_settings(
        _native.FastFeatureDetector, _native.FastFeatureDetector.create
    ),
    "FeatureTracker": by_settings(
        FeatureTracker, FeatureTracker.create, _native._trackerState, _native._resumeTracker
    ),
    "FeatureTracker.Params": by_fields(FeatureTracker.Params),
    "GFTTDetector": by_settings(_native.GFTTDetector, _native.GFTTDetector.create),
    "GridDetector": by_settings(GridDetector, GridDetector.create),
    "GridDetector.Params": by_fields(GridDetector.Params),
    "KeyPoints": by_fields(KeyPoints),
    "Matches": by_fields(Matches),
    "ORB": by_settings(_native.ORB, _native.ORB.create),
    "Shape": by_fields(_native.Shape),
    "SparsePyrLKOpticalFlow": by_settings(
        _native.SparsePyrLKOpticalFlow, _native.SparsePyrLKOpticalFlow.create
    ),
    "Track": by_fields(Track),
    "Tracks": by_fields(Tracks),
    "UMat": Kind(_native.UMat, lambda image: (np.asarray(image),), _native.upload),
}


def load(version: int, kind: str, *state: object) -> object:
    if version > VERSION or kind not in KINDS:
        raise _native.ArgumentValueError(
            f"this {kind} was pickled by a later oclfeat, in format {version}; oclfeat "
            f"{_native.VERSION} cannot read it, so upgrade"
        )
    return KINDS[kind].restore(*state)


def reduce(kind: str, value: object) -> tuple[Any, ...]:
    return load, (VERSION, kind, *KINDS[kind].state_of(value))


def register() -> None:
    for name, kind in KINDS.items():
        copyreg.pickle(kind.type, partial(reduce, name))
    # As in cv2, a function is pickled by its name, and a function or a method is its own copy.
    for function in (_native.upload, _native.UMat.get, _native.Shape().__repr__):
        copyreg.pickle(type(function), lambda function: function.__qualname__)
