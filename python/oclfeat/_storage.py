# SPDX-License-Identifier: Apache-2.0
"""Takes settings to and from cv2's FileStorage as text, which both OpenCVs understand."""

from __future__ import annotations

import json
from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cv2 import FileNode, FileStorage

    Value = int | float | str | list["Value"] | dict[str, "Value"]


def _map_of(node: FileNode) -> dict[str, Value]:
    keys = node.keys()
    for key, count in Counter(keys).items():
        if count > 1:
            raise ValueError(f'read: the key "{key}" is stored twice; keep one')
    return {key: _value_of(node.getNode(key)) for key in keys}


def _value_of(node: FileNode) -> Value:
    if node.isMap():
        return _map_of(node)
    if node.isSeq():
        return [_value_of(node.at(i)) for i in range(node.size())]
    if node.isInt() and abs(node.real()) < 2**31:  # OpenCV's parser would wrap a larger one.
        return int(node.real())
    if node.isNone():
        return {}
    return node.string() if node.isString() else node.real()


def _yaml(value: Value) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key}: {_yaml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[ " + ", ".join(map(_yaml, value)) + " ]"
    if isinstance(value, float):
        return f"{value:.17e}".replace("inf", ".Inf").replace("nan", ".Nan")
    return json.dumps(value, ensure_ascii=False)


def text_of(node: FileNode) -> str:
    if not node.isMap():
        raise ValueError("read: the node is missing or is not a map; give one that write() made")
    return f"%YAML:1.0\n---\n{_yaml(_value_of(node))}\n"


def _write(storage: FileStorage, name: str, value: Value) -> None:
    import cv2

    if isinstance(value, dict):
        storage.startWriteStruct(name, cv2.FileNode_MAP)
        for key, item in value.items():
            _write(storage, key, item)
        storage.endWriteStruct()
    elif isinstance(value, list):
        storage.startWriteStruct(name, cv2.FileNode_SEQ | cv2.FileNode_FLOW)
        for item in value:
            _write(storage, "", item)
        storage.endWriteStruct()
    else:
        storage.write(name, value)


def write_text(text: str, storage: FileStorage, name: str) -> None:
    import cv2

    if not storage.isOpened():
        raise ValueError("write: fs is not open; open it with cv2.FILE_STORAGE_WRITE")
    parsed = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    settings = _map_of(parsed.root())
    if name:
        settings = {name: settings}
    for key, value in settings.items():
        _write(storage, key, value)
