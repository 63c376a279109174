"""Generates a valid WebM file of any duration from blank VP8 frames and Opus silence."""

import struct
from functools import cache

# A key frame's header, then zeros, which decode as one flat colour.
_PARTITION = 64
_FRAME = (
    (0x10 | _PARTITION << 5).to_bytes(3, "little")
    + b"\x9d\x01\x2a"
    + struct.pack("<HH", 16, 16)
    + bytes(2 * _PARTITION)
)
_SILENCE_20_MS = b"\xf8\xff\xfe"
_OPUS_HEAD = b"OpusHead" + struct.pack("<BBHIhB", 1, 1, 0, 48_000, 0, 0)


def _encode_element(name, *parts):
    body = b"".join(part.to_bytes(4) if isinstance(part, int) else part for part in parts)
    return bytes.fromhex(name) + (1 << 28 | len(body)).to_bytes(4) + body


def _encode_track(number, type_field, codec, *details):
    numbers = (
        _encode_element("d7", number),
        _encode_element("73c5", number),
        _encode_element("83", type_field),
    )
    return _encode_element("ae", *numbers, _encode_element("86", codec), *details)


def _encode_cluster(second):
    blocks = [
        _encode_element("a3", struct.pack(">BhB", 0x80 | track, at, 0x80), data)
        for at in range(0, 1000, 20)
        for track, data in [(1, _FRAME), (2, _SILENCE_20_MS)][bool(at % 200) :]
    ]
    return _encode_element("1f43b675", _encode_element("e7", 1000 * second), *blocks)


def _encode_cues(seconds, first_offset, cluster_size):
    positions = (
        _encode_element(
            "b7",
            _encode_element("f7", 1),
            _encode_element("f1", first_offset + second * cluster_size),
        )
        for second in range(seconds)
    )
    points = (
        _encode_element("bb", _encode_element("b3", 1000 * n), position)
        for n, position in enumerate(positions)
    )
    return _encode_element("1c53bb6b", *points)


@cache
def create_webm(seconds):
    duration = _encode_element("4489", struct.pack(">d", 1000 * seconds))
    size = _encode_element("e0", _encode_element("b0", 16), _encode_element("ba", 16))
    sound = _encode_element(
        "e1", _encode_element("b5", struct.pack(">d", 48_000)), _encode_element("9f", 1)
    )
    head = _encode_element(
        "1549a966", _encode_element("2ad7b1", 1_000_000), duration
    ) + _encode_element(
        "1654ae6b",
        _encode_track(1, 1, b"V_VP8", size),
        _encode_track(2, 2, b"A_OPUS", _encode_element("63a2", _OPUS_HEAD), sound),
    )
    cues = _encode_cues(
        seconds, len(head) + len(_encode_cues(seconds, 0, 0)), len(_encode_cluster(0))
    )
    type_field = (
        _encode_element("4282", b"webm"),
        _encode_element("4287", 4),
        _encode_element("4285", 2),
    )
    return _encode_element("1a45dfa3", *type_field) + _encode_element(
        "18538067", head, cues, *map(_encode_cluster, range(seconds))
    )
