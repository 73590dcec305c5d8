"""Just enough of the MySQL protocol to talk to a test server as root.

The tests judge rowboat through no code that rowboat uses, and they need what a command-line client
cannot give: sessions that stay open, exact bytes and error numbers.
"""

import socket
import struct

LARGEST_PACKET = 0xFFFFFF
# Long password, protocol 4.1, transactions, secure connection, multiple statements and results,
# authentication plugins.
CAPABILITIES = 0x1 | 0x200 | 0x2000 | 0x8000 | 0x10000 | 0x20000 | 0x80000
MORE_RESULTS = 0x8
UTF8MB4, BINARY = 45, 63
INTEGER_TYPES, FLOAT_TYPES = {1, 2, 3, 8, 9}, {4, 5}
BYTE_TYPES = {15, 16, 249, 250, 251, 252, 253, 254, 255}

# The same on every server, whatever its defaults.
SETTINGS = (
    "SET NAMES utf8mb4 COLLATE utf8mb4_general_ci, sql_mode = 'STRICT_ALL_TABLES',"
    " time_zone = '+00:00', autocommit = 1, sql_safe_updates = 0, sql_quote_show_create = 1,"
    " sql_select_limit = 18446744073709551615, explicit_defaults_for_timestamp = 1"
)


class SqlError(Exception):
    def __init__(self, number, message):
        super().__init__(f"{number}: {message}")
        self.number = number


def quote(name):
    return "`" + name.replace("`", "``") + "`"


def literal(value):
    if value is None:
        return "NULL"
    if isinstance(value, bytes):
        return f"X'{value.hex()}'"
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'"
    return str(value)


def _number(packet, at):
    """A length-encoded integer (None for NULL), and where the next item starts."""
    first = packet[at]
    if first <= 0xFB:
        return (first if first < 0xFB else None), at + 1
    end = at + 1 + {0xFC: 2, 0xFD: 3, 0xFE: 8}[first]
    return int.from_bytes(packet[at + 1 : end], "little"), end


def _text(data):
    return data.decode(errors="surrogateescape")


def _converter(definition):
    charset, _, kind = struct.unpack_from("<HIB", definition, len(definition) - 12)
    if kind in INTEGER_TYPES:
        return int
    if kind in FLOAT_TYPES:
        return float
    return bytes if kind in BYTE_TYPES and charset == BINARY else _text


class Queries:
    """Shorthands over sql()."""

    def column(self, sql):
        return [row[0] for row in self.sql(sql)]

    def value(self, sql):
        rows = self.sql(sql)
        assert len(rows) == 1, f"{sql} gave {len(rows)} rows"
        return rows[0][0]


class Session(Queries):
    """One connection. Closing it, or leaving its `with` block, rolls back and frees its locks."""

    def __init__(self, path, database=None):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(600)
        self._stream = self._socket.makefile("rb")
        self._socket.connect(str(path))
        self._receive()
        self._send(struct.pack("<IIB23x", CAPABILITIES, 1 << 30, UTF8MB4) + b"root\0\0\0")
        if self._receive()[0] == 0xFE:  # the account's plugin asks for the (empty) password
            self._send(b"")
            self._receive()
        self.sql(SETTINGS + (f"; USE {quote(database)}" if database else ""))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._stream.close()
        self._socket.close()

    def sql(self, statements):
        """Runs statements separated by semicolons, and returns the last result set as tuples.

        Cells are None, int, float, bytes (binary strings) or str (all else). The server does the
        splitting, so a routine's body needs no DELIMITER.
        """
        self._sequence = 0
        self._send(b"\x03" + statements.strip().encode(errors="surrogateescape"))
        rows, status = [], MORE_RESULTS
        while status & MORE_RESULTS:
            packet = self._receive()
            if packet[0] == 0:
                status = packet[_number(packet, _number(packet, 1)[1])[1]]
            else:
                rows, status = self._result(_number(packet, 0)[0])
        return rows

    def _result(self, width):
        converters = [_converter(self._receive()) for _ in range(width)]
        self._receive()
        rows = []
        while (packet := self._receive())[0] != 0xFE or len(packet) > 8:
            row, at = [], 0
            for convert in converters:
                size, at = _number(packet, at)
                row.append(None if size is None else convert(packet[at : at + size]))
                at += size or 0
            rows.append(tuple(row))
        return rows, packet[3]

    def _send(self, payload):
        for at in range(0, len(payload) + 1, LARGEST_PACKET):
            part = payload[at : at + LARGEST_PACKET]
            self._socket.sendall(struct.pack("<I", len(part) | self._sequence % 256 << 24) + part)
            self._sequence += 1

    def _read(self, size):
        data = self._stream.read(size)
        if len(data) < size:
            raise ConnectionError("the server closed the connection")
        return data

    def _receive(self):
        packet, size = b"", LARGEST_PACKET
        while size == LARGEST_PACKET:
            header = self._read(4)
            size, self._sequence = int.from_bytes(header[:3], "little"), header[3] + 1
            packet += self._read(size)
        if packet[0] == 0xFF:
            raise SqlError(int.from_bytes(packet[1:3], "little"), _text(packet[9:]))
        return packet
