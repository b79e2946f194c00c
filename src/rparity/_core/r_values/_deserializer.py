"""Reader of R's serialization, versions 2 and 3 (R Internals, section 1.8).

Vectors and lists are read exactly. Code, functions and environments are consumed without being
evaluated, and become opaque descriptions.
"""

import enum
import struct
import sys
from collections.abc import Callable

import numpy as np

from rparity._core.r_values._altrep import expand_altrep
from rparity._core.r_values._deparse import deparse_call
from rparity._core.r_values._model import (
    MAX_DEPTH,
    NULL,
    OPAQUE_CLASS,
    RValue,
    make_character,
    make_list,
    validate_attributes,
)
from rparity._core.r_values._streams import AsciiStream, BinaryStream
from rparity.errors import InputError, LimitError, RParityError


class _Type(enum.IntEnum):
    SYMBOL = 1
    PAIRLIST = 2
    CLOSURE = 3
    ENVIRONMENT = 4
    PROMISE = 5
    CALL = 6
    SPECIAL = 7
    BUILTIN = 8
    STRING = 9
    LOGICAL = 10
    INTEGER = 13
    DOUBLE = 14
    COMPLEX = 15
    CHARACTER = 16
    DOTS = 17
    LIST = 19
    EXPRESSION = 20
    BYTECODE = 21
    EXTERNAL_POINTER = 22
    WEAK_REFERENCE = 23
    RAW = 24
    S4 = 25
    ALTREP = 238
    PAIRLIST_WITH_ATTRIBUTES = 239
    CALL_WITH_ATTRIBUTES = 240
    EMPTY_ENVIRONMENT = 241
    BASE_ENVIRONMENT = 242
    BYTECODE_REFERENCE = 243
    BYTECODE_DEFINITION = 244
    PERSISTENT = 247
    PACKAGE = 248
    NAMESPACE = 249
    BASE_NAMESPACE = 250
    MISSING_ARGUMENT = 251
    UNBOUND = 252
    GLOBAL_ENVIRONMENT = 253
    NULL = 254
    REFERENCE = 255


def _make_opaque(description: str) -> RValue:
    return RValue("opaque", [description])


# R converts Latin-1 text as Windows-1252, its superset (see ?Encoding).
_LATIN1 = "cp1252"
_HAS_ATTRIBUTES, _HAS_TAG, _IS_LATIN1, _IS_UTF8 = 1 << 9, 1 << 10, 1 << 14, 1 << 15
_ENVIRONMENT = _make_opaque("<environment>")
_SINGLETONS: dict[int, RValue] = {
    _Type.NULL: NULL,
    _Type.MISSING_ARGUMENT: _make_opaque(""),
    _Type.UNBOUND: _make_opaque("<unbound>"),
    _Type.EMPTY_ENVIRONMENT: _ENVIRONMENT,
    _Type.BASE_ENVIRONMENT: _ENVIRONMENT,
    _Type.BASE_NAMESPACE: _ENVIRONMENT,
    _Type.GLOBAL_ENVIRONMENT: _ENVIRONMENT,
}
_PAIR_TYPES = (_Type.PAIRLIST, _Type.CALL, _Type.CLOSURE, _Type.PROMISE, _Type.DOTS)
_BYTECODE_ATTRIBUTE_TYPES = (_Type.PAIRLIST_WITH_ATTRIBUTES, _Type.CALL_WITH_ATTRIBUTES)
_BYTECODE_CALL_TYPES = (
    _Type.PAIRLIST,
    _Type.CALL,
    _Type.BYTECODE_DEFINITION,
    _Type.BYTECODE_REFERENCE,
    *_BYTECODE_ATTRIBUTE_TYPES,
)
_NUMERIC_TYPES: dict[int, tuple[str, str]] = {
    _Type.LOGICAL: ("logical", "i4"),
    _Type.INTEGER: ("integer", "i4"),
    _Type.DOUBLE: ("double", "f8"),
    _Type.RAW: ("integer", "u1"),
}
# Code nests deeper than data: a formula with n terms is a call tree of depth n.
_MAX_CODE_DEPTH = 5000
_FRAMES_PER_LEVEL = 6


def unserialize(data: bytes, offset: int = 0, source: str = "R's output") -> RValue:
    """Return the value serialized at `offset`. Malformed data raise InputError naming `source`."""
    recursion_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(recursion_limit, _FRAMES_PER_LEVEL * _MAX_CODE_DEPTH))
    try:
        with np.errstate(all="ignore"):
            return _Deserializer(data, offset).read_value(0)
    except RParityError as error:
        raise type(error)(f"{source}: {error}") from None
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        struct.error,
        RecursionError,
    ) as cause:
        raise InputError(
            f"{source} is not a readable R data file ({cause}). "
            "Write it again with saveRDS() or save()."
        ) from None
    finally:
        sys.setrecursionlimit(recursion_limit)


class _Deserializer:
    def __init__(self, data: bytes, offset: int) -> None:
        self.stream: BinaryStream | AsciiStream
        match data[offset : offset + 1]:
            case b"X":
                self.stream = BinaryStream(data, offset + 2, ">")
            case b"B":
                self.stream = BinaryStream(data, offset + 2, "<")
            case b"A":
                self.stream = AsciiStream(data, offset + 2)
            case _:
                raise ValueError("it has no serialization header")
        version, _, _ = (self.stream.read_integer() for _ in range(3))
        if version not in (2, 3):
            raise ValueError(f"its serialization version is {version}")
        encoding = self.stream.read_string(self._read_length()).decode() if version == 3 else ""
        self.native_encoding = "utf-8" if encoding in ("", "ANSI_X3.4-1968", "ASCII") else encoding
        self.references: list[RValue] = []

    def read_value(self, depth: int, flags: int | None = None) -> RValue:
        """Read one serialized value.

        `depth` is the number of enclosing lists. `flags` is the value's header word, if the caller
        has already read it.
        """
        flags = self.stream.read_integer() if flags is None else flags
        code = flags & 0xFF
        if depth > MAX_DEPTH:
            raise LimitError(f"values nest more than {MAX_DEPTH} deep")
        if code in _SINGLETONS:
            return _SINGLETONS[code]
        if code in _PAIR_TYPES:
            return self._read_pairs(flags, depth)
        match code:
            case _Type.REFERENCE:
                return self.references[((flags >> 8) or self.stream.read_integer()) - 1]
            case _Type.SYMBOL:
                return self._add_reference(_make_opaque(self._read_string() or "NA"))
            case _Type.NAMESPACE | _Type.PACKAGE | _Type.PERSISTENT:
                self.stream.read_integer()
                self._read_repeatedly(self._read_string)
                return self._add_reference(_ENVIRONMENT)
            case _Type.ENVIRONMENT:
                self._add_reference(_ENVIRONMENT)
                self.stream.read_integer()  # the lock flag
                self._skip_values(4)  # enclosure, frame, hash table and attributes
                return _ENVIRONMENT
            case _Type.ALTREP:
                class_info, state = self.read_value(depth), self.read_value(depth)
                return self._attach_attributes(
                    expand_altrep(class_info.values[0].values[0], state), depth
                )
        value = self._read_body(code, depth)
        return self._attach_attributes(value, depth, code) if flags & _HAS_ATTRIBUTES else value

    def _read_body(self, code: int, depth: int) -> RValue:
        if code in _NUMERIC_TYPES:
            r_type, dtype = _NUMERIC_TYPES[code]
            numbers = self.stream.read_array(dtype, self._read_length())
            return RValue(r_type, numbers.astype(np.int32) if code == _Type.RAW else numbers)
        match code:
            case _Type.CHARACTER:
                return make_character(self._read_repeatedly(self._read_string))
            case _Type.LIST | _Type.EXPRESSION:
                return RValue("list", self._read_repeatedly(lambda: self.read_value(depth + 1)))
            case _Type.COMPLEX:
                parts = self.stream.read_array("f8", 2 * self._read_length())
                return make_list(
                    {
                        "real": RValue("double", parts[::2]),
                        "imaginary": RValue("double", parts[1::2]),
                    }
                )
            case _Type.S4:
                return make_list({})
            case _Type.BUILTIN | _Type.SPECIAL:
                self.stream.read_string(self._read_length())
                return _make_opaque("<function>")
            case _Type.EXTERNAL_POINTER:
                pointer = self._add_reference(_make_opaque("<externalptr>"))
                self._skip_values(2)
                return pointer
            case _Type.WEAK_REFERENCE:
                return self._add_reference(_make_opaque("<weakref>"))
            case _Type.BYTECODE:
                self.stream.read_integer()  # the size of the table of shared calls
                self._skip_bytecode()
                return _make_opaque("<bytecode>")
        raise ValueError(f"it contains the unknown type code {code}")

    def _attach_attributes(self, value: RValue, depth: int, code: int = 0) -> RValue:
        pairs = self.read_value(depth)
        attributes = dict(zip(pairs.names or [], pairs.values, strict=True))
        if code == _Type.S4:
            return make_list({name: slot for name, slot in attributes.items() if name != "class"})
        if code == _Type.COMPLEX:
            value = make_list(
                {
                    n: part.add_attrs(attributes)
                    for n, part in zip(value.names or [], value.values, strict=True)
                }
            )
            validate_attributes(value.values[0])
        elif value.type != "opaque":
            value = value.add_attrs(attributes)
            validate_attributes(value)
        return _make_opaque(value.values[0]) if value.classes == [OPAQUE_CLASS] else value

    def _read_pairs(self, flags: int, depth: int) -> RValue:
        """Read a chain of cons cells in a loop, so that its length is not limited by the stack."""
        code, names, elements = flags & 0xFF, [], []
        element_depth = depth + 1 if code == _Type.PAIRLIST else 0
        while flags & 0xFF in _PAIR_TYPES:
            self._skip_values(bool(flags & _HAS_ATTRIBUTES))
            tag = self.read_value(0) if flags & _HAS_TAG else NULL
            names.append(tag.values[0] if tag.type == "opaque" else "")
            elements.append(self.read_value(element_depth))
            flags = self.stream.read_integer()
        if (tail := self.read_value(element_depth, flags)).type != "null":
            names.append("")
            elements.append(tail)
        if code == _Type.PAIRLIST:
            return RValue("list", elements, {"names": make_character(names)})
        return _make_opaque(deparse_call(names, elements) if code == _Type.CALL else "<function>")

    def _skip_values(self, count: int) -> None:
        for _ in range(count):
            self.read_value(0)

    def _skip_bytecode(self) -> None:
        self._skip_values(1)
        for _ in range(self._read_length()):
            code = self.stream.read_integer()
            if code == _Type.BYTECODE:
                self._skip_bytecode()
            else:
                self._skip_bytecode_constant(code)

    def _skip_bytecode_constant(self, code: int) -> None:
        while code in _BYTECODE_CALL_TYPES:
            if code == _Type.BYTECODE_REFERENCE:
                self.stream.read_integer()
                return
            if code == _Type.BYTECODE_DEFINITION:
                self.stream.read_integer()
                code = self.stream.read_integer()
            self._skip_values(1 + (code in _BYTECODE_ATTRIBUTE_TYPES))  # attributes and tag
            self._skip_bytecode_constant(self.stream.read_integer())
            code = self.stream.read_integer()
        self._skip_values(1)

    def _add_reference(self, value: RValue) -> RValue:
        self.references.append(value)
        return value

    def _read_length(self) -> int:
        length = self.stream.read_integer()
        if length == -1:  # a long vector
            length = (self.stream.read_integer() << 32) + self.stream.read_integer() % 2**32
        if not 0 <= length <= len(self.stream.data) - self.stream.offset:
            raise ValueError(f"a vector of length {length} does not fit in the data")
        return length

    def _read_repeatedly[T](self, read: Callable[[], T]) -> list[T]:
        return [read() for _ in range(self._read_length())]

    def _read_string(self) -> str | None:
        flags, length = self.stream.read_integer(), self.stream.read_integer()
        if flags & 0xFF != _Type.STRING or length < -1:
            raise ValueError("a string is malformed")
        if length == -1:
            return None
        content = self.stream.read_string(length)
        if flags & _IS_UTF8:
            return content.decode(errors="surrogateescape")
        try:
            return content.decode(_LATIN1 if flags & _IS_LATIN1 else self.native_encoding)
        except UnicodeDecodeError:
            # R keeps the bytes of a Latin-1 file unmarked when it is read without an encoding.
            return content.decode(_LATIN1, "surrogateescape")
