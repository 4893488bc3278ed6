# SPDX-License-Identifier: Apache-2.0
"""Tracks, keypoints and matches as one array for each field."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, ClassVar, NamedTuple, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from oclfeat._native import DMatch, KeyPoint

Row = TypeVar("Row")
Same = TypeVar("Same", bound="Table[Any]")


class Table(Sequence[Row]):
    # The arrays are separate, because cv2's geometry functions refuse a record array's strides.
    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]  # The fields' names, from dataclass.

    def _arrays(self) -> list[NDArray[Any]]:
        return [getattr(self, name) for name in self.__match_args__]

    def __len__(self) -> int:
        return len(getattr(self, self.__match_args__[0]))

    @overload  # type: ignore[override]
    def __getitem__(self, key: str) -> NDArray[Any]: ...
    @overload
    def __getitem__(self: Same, key: slice | list[int] | NDArray[Any]) -> Same: ...
    @overload
    def __getitem__(self, key: SupportsIndex) -> Row: ...
    @overload
    def __getitem__(self, key: tuple[Any, ...]) -> Any: ...  # noqa: ANN401
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            if key not in self.__match_args__:
                raise KeyError(f"{key!r} is not one of {', '.join(self.__match_args__)}")
            return getattr(self, key)
        arrays = [array[key] for array in self._arrays()]
        # The last field has one number for each record.
        if isinstance(key, int | np.integer) or arrays[-1].ndim == 0:
            return next(iter(type(self)(*(array[np.newaxis] for array in arrays))))
        return type(self)(*map(np.ascontiguousarray, arrays))


class Track(NamedTuple):
    """One row of Tracks."""

    id: int
    age: int
    point: tuple[float, float]
    previous: tuple[float, float]
    right: tuple[float, float]
    quality: float


@dataclass(slots=True, eq=False)
class Tracks(Table[Track]):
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

    id: NDArray[np.int64]
    age: NDArray[np.int32]
    point: NDArray[np.float32]
    previous: NDArray[np.float32]
    right: NDArray[np.float32]
    quality: NDArray[np.float32]

    def __iter__(self) -> Iterator[Track]:
        places = (map(tuple, array.tolist()) for array in (self.point, self.previous, self.right))
        return map(Track, self.id.tolist(), self.age.tolist(), *places, self.quality.tolist())


@dataclass(slots=True, eq=False)
class KeyPoints(Table[KeyPoint]):
    """Keypoints as arrays with a row for each, named as the fields of a KeyPoint.

    A slice, a mask or an array of indices gives those rows, as in keypoints[matches.queryIdx]. An
    integer gives a KeyPoint, and so does iteration. A field's name gives its array.
    """

    pt: NDArray[np.float32]
    size: NDArray[np.float32]
    angle: NDArray[np.float32]
    response: NDArray[np.float32]
    octave: NDArray[np.int32]
    class_id: NDArray[np.int32]

    def __iter__(self) -> Iterator[KeyPoint]:
        pt, *others = self._arrays()
        return map(KeyPoint, *(array.tolist() for array in (*pt.T, *others)))


@dataclass(slots=True, eq=False)
class Matches(Table[Any]):
    """Matches as arrays with a row for each, named as the fields of a DMatch.

    A slice, a mask or an array of indices gives those rows, as in matches[matches.distance < 40].
    An integer gives a DMatch, and so does iteration. A field's name gives its array.

    knnMatch's arrays are N x k, with a row for each query. Where there is no match, trainIdx and
    imgIdx are -1 and the distance is infinite. matches[:, 0] are the nearest. An integer and
    iteration give a query's DMatches, without the missing ones.
    """

    queryIdx: NDArray[np.int32]
    trainIdx: NDArray[np.int32]
    imgIdx: NDArray[np.int32]
    distance: NDArray[np.float32]

    def __iter__(self) -> Iterator[Any]:
        if self.trainIdx.ndim == 1:
            return map(DMatch, *(array.tolist() for array in self._arrays()))
        is_found = self.trainIdx >= 0
        found = iter(self[is_found])
        return (tuple(islice(found, count)) for count in is_found.sum(axis=1).tolist())
