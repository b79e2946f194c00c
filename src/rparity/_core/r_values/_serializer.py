"""Writer of R's XDR serialization, version 2 (R Internals, section 1.8), for vectors and lists."""

import struct

from rparity._core.r_values._model import OPAQUE_CLASS, RValue, make_character
from rparity.errors import InputError

_CODES = {"logical": 10, "integer": 13, "double": 14, "character": 16, "list": 19}
_SYMBOL, _PAIR, _STRING, _NIL = 1, 2, 9, 254
_IS_OBJECT, _HAS_ATTRIBUTES, _HAS_TAG, _IS_UTF8 = 1 << 8, 1 << 9, 1 << 10, 1 << 15
_HEADER = b"X\n" + struct.pack(">iii", 2, 0x040000, 0x020300)

_INTEGER, _INTEGER_PAIR = struct.Struct(">i"), struct.Struct(">ii")


def serialize(value: RValue) -> bytes:
    chunks = [_HEADER]
    _write_value(value, chunks)
    return b"".join(chunks)


def _write_value(value: RValue, chunks: list[bytes]) -> None:
    if value.type == "null":
        chunks.append(_INTEGER.pack(_NIL))
        return
    if value.type == "opaque":
        value = make_character(value.values).add_attrs({"class": make_character([OPAQUE_CLASS])})
    flags = _HAS_ATTRIBUTES * bool(value.attrs) + _IS_OBJECT * ("class" in value.attrs)
    chunks.append(_INTEGER_PAIR.pack(_CODES[value.type] + flags, len(value)))
    if value.type == "list":
        for element in value.values:
            _write_value(element, chunks)
    elif value.type == "character":
        chunks += _encode_strings(value.values)
    else:
        chunks.append(value.values.astype(">f8" if value.type == "double" else ">i4").tobytes())
    for name, attribute in value.attrs.items():
        chunks += [_INTEGER_PAIR.pack(_PAIR + _HAS_TAG, _SYMBOL), *_encode_strings([name])]
        _write_value(attribute, chunks)
    if value.attrs:
        chunks.append(_INTEGER.pack(_NIL))


def _encode_strings(texts: list[str | None]) -> list[bytes]:
    if "\0" in "".join(filter(None, texts)):
        text = next(text for text in texts if text and "\0" in text)
        raise InputError(f"R cannot hold the text {text!r}: it contains a NUL character")
    encoded = [None if text is None else text.encode("utf-8", "surrogateescape") for text in texts]
    pack, flags = _INTEGER_PAIR.pack, _STRING + _IS_UTF8
    return [
        pack(_STRING, -1) if data is None else pack(flags, len(data)) + data for data in encoded
    ]
