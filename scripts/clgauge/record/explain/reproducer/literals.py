"""Users' text and data as C, in which they stay text and data."""

import re

import numpy as np

NUMBER_TYPES = {
    **{"char": "i1", "uchar": "u1", "short": "<i2", "ushort": "<u2", "int": "<i4", "uint": "<u4"},
    **{"long": "<i8", "ulong": "<u8", "half": "<f2", "float": "<f4", "double": "<f8"},
}

_NOT_PLAIN = re.compile(rb'[^ -~]|["\\?]')  # Two question marks could begin a trigraph.


def string(text: str) -> str:
    """Escapes are octal, since a hexadecimal one would run on into the next letter."""
    escaped = _NOT_PLAIN.sub(lambda found: b"\\%03o" % found[0][0], text.encode(errors="backslashreplace"))
    return f'"{escaped.decode()}"'


def comment(text: str) -> str:
    """What could end the line, or join the next one to it, is left out."""
    return "// " + re.sub(r"[^ -~]|[\\?]", "_", text)


def byte_string(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'


def packed(number_type: str, numbers: str) -> bytes:
    """From a list such as `1,-2.5,nan`."""
    dtype = np.dtype(NUMBER_TYPES[number_type])
    values = [float(word) if dtype.kind == "f" else int(word, 0) for word in numbers.split(",")]
    return np.array(values, dtype).tobytes()


def size_of(number_type: str) -> int:
    return np.dtype(NUMBER_TYPES[number_type]).itemsize
