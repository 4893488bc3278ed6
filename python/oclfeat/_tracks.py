# SPDX-License-Identifier: Apache-2.0
"""What FeatureTracker returns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray


class Track(NamedTuple):
    """One row of Tracks."""

    id: int
    age: int
    point: tuple[float, float]
    previous: tuple[float, float]
    right: tuple[float, float]
    quality: float


@dataclass(slots=True, eq=False)
class Tracks:
    """The live tracks by ascending id, as arrays with a row for each.

    id: from 0, in order of birth, and never used again.
    age: the frames that it was followed through; 0 when it is new.
    point: (x, y) in this frame, or its left image.
    previous: (x, y) in the last frame; equal to point when it is new.
    right: (x, y) in the right image; NaN if it was not found there, or there is none.
    quality: the correlation with its first patch, up to 1; 1 if it is new or has no anchor.

    A slice, a mask or an array of indices gives those rows, as in tracks[tracks.age > 0]. An
    integer gives a Track, and so does iteration. A field's name gives its array.
    """

    # Separate arrays, because cv2's geometry functions refuse the strides of a record array.
    id: NDArray[np.int64]
    age: NDArray[np.int32]
    point: NDArray[np.float32]
    previous: NDArray[np.float32]
    right: NDArray[np.float32]
    quality: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.id)

    def __iter__(self) -> Iterator[Track]:
        places = (map(tuple, array.tolist()) for array in (self.point, self.previous, self.right))
        return map(Track, self.id.tolist(), self.age.tolist(), *places, self.quality.tolist())

    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, key: slice | list[int] | NDArray[Any]) -> Tracks: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: SupportsIndex) -> Track: ...
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            if key not in Track._fields:
                raise KeyError(f"{key!r} is not one of {', '.join(Track._fields)}")
            return getattr(self, key)
        if not isinstance(key, slice) and np.ndim(key) == 0:
            return next(iter(self[[key]]))
        return Tracks(*(np.ascontiguousarray(self[name][key]) for name in Track._fields))
