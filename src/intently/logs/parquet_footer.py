"""What a Parquet file says it unpacks to. Polars does not tell, and unpacks before it can be asked."""

from io import SEEK_END, BytesIO
from typing import IO, Any

BYTES_A_ROW = 20  # equal rows take no room in the file, but each becomes an event
# Thrift's compact types, and the fields of parquet.thrift.
_TRUE, _FALSE, _BYTE, _DOUBLE, _BINARY, _LIST, _STRUCT = 1, 2, 3, 7, 8, 9, 12
_ROWS, _ROW_GROUPS, _COLUMNS, _ABOUT, _VALUES, _UNPACKED = 3, 4, 1, 3, 5, 6


def unpacked_size(file: IO[bytes]) -> int:
    """Only for a file whose schema Polars has read."""
    file.seek(-8, SEEK_END)
    length = int.from_bytes(file.read(4), "little")
    file.seek(-8 - length, SEEK_END)
    footer = _value(BytesIO(file.read(length)), _STRUCT)
    chunks = [column[_ABOUT] for group in footer[_ROW_GROUPS] for column in group[_COLUMNS]]
    size: int = BYTES_A_ROW * footer[_ROWS]
    return size + sum(max(chunk[_UNPACKED], chunk[_VALUES]) for chunk in chunks)


def _value(data: BytesIO, kind: int) -> Any:
    if kind == _STRUCT:
        fields, field = {}, 0
        while head := data.read(1)[0]:
            field = field + (head >> 4) if head >> 4 else _varint(data) >> 1
            fields[field] = head & 15 in (_TRUE, _FALSE) or _value(data, head & 15)
        return fields
    if kind == _LIST:
        count, item = divmod(data.read(1)[0], 16)
        return [_value(data, item) for _ in range(_varint(data) if count == 15 else count)]
    if kind == _BINARY:
        return data.read(_varint(data))
    if kind == _DOUBLE:
        return data.read(8)
    return data.read(1)[0] if kind <= _BYTE else _varint(data) >> 1


def _varint(data: BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        number |= ((byte := data.read(1)[0]) & 127) << shift
        if byte < 128:
            break
    return number
