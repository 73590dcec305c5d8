#!/usr/bin/env python3
"""Random tables with random values arrive equal. SEEDS=100-199 tries others than the usual."""

import os
import random
import struct

from lib import Rowboat, Server, assert_same, case, equal, literal, main, quote

TABLES = 8
AWKWARD_BYTES = b"\0\t\n\r\x1a \"'\\,N0\x7f\x80\xff"
AWKWARD_TEXT = "\0\t\n\r\x1a \"'\\%_,N0aAzé߀中表ß🙂"
COLLATIONS = """latin1_swedish_ci latin1_bin ascii_general_ci utf8mb3_general_ci utf8mb4_bin
    utf8mb4_unicode_ci utf8mb4_general_ci gbk_chinese_ci sjis_bin big5_chinese_ci euckr_korean_ci
    utf16_general_ci utf32_bin ucs2_unicode_ci""".split()
LABELS = ["", "0", "1", "2", "10", "NULL", "a", "z", "it's", "\\", "x y", "é", "中"]


# Each of these returns a type, and a function that makes a literal for it.

def integer(rng):
    name, bits = rng.choice(
        [("TINYINT", 8), ("SMALLINT", 16), ("MEDIUMINT", 24), ("INT", 32), ("BIGINT", 64)])
    sign = rng.choice(["", " UNSIGNED", " ZEROFILL"])
    low = 0 if sign else -(1 << bits - 1)
    high = low + (1 << bits) - 1
    return name + sign, lambda: rng.choice([low, high, rng.randint(0, 9), rng.randint(low, high)])


def decimal(rng):
    digits = rng.randint(1, 65)
    scale = rng.randint(0, min(digits, 30))

    def some(count):
        return "".join(rng.choices(rng.choice(["9", "0", "0123456789"]), k=count))

    return (f"DECIMAL({digits},{scale})",
            lambda: f"'{rng.choice('-+')}0{some(digits - scale)}.{some(scale)}'")


def floating(rng):
    name, code, size = rng.choice([("FLOAT", "f", 4), ("DOUBLE", "d", 8)])

    def value():
        number = struct.unpack(code, rng.randbytes(size))[0]
        return f"{number if abs(number) < float('inf') else rng.random():.17e}"

    return name, value


def fixed_floating(rng):
    name = f"{rng.choice(['FLOAT', 'DOUBLE'])}({rng.randint(12, 30)},{rng.randint(0, 12)})"
    return name, lambda: f"{rng.uniform(-1, 1) * 10 ** rng.randint(-6, 18):.17e}"


def bit(rng):
    bits = rng.randint(1, 64)
    return f"BIT({bits})", lambda: rng.getrandbits(rng.choice([bits, min(bits, 7)]))


def temporal(rng):
    def clock(hours):
        return f"{hours}:{rng.randrange(60)}:{rng.randrange(60)}.{rng.randrange(10 ** 6):06}"

    def day(first, last, least):
        return f"{rng.randint(first, last):04}-{rng.randint(least, 12)}-{rng.randint(least, 31)}"

    digits = rng.randint(0, 6)
    return rng.choice([
        ("YEAR", lambda: rng.choice([0, rng.randint(1901, 2155)])),
        ("DATE", lambda: f"'{day(0, 9999, 0)}'"),
        (f"TIME({digits})", lambda: f"'{rng.choice(['', '-'])}{clock(rng.choice([0, 23, 837]))}'"),
        (f"DATETIME({digits})", lambda: f"'{day(0, 9998, 0)} {clock(rng.randrange(23))}'"),
        (f"TIMESTAMP({digits})", lambda: rng.choice(
            [0, f"FROM_UNIXTIME({rng.randint(1, 2 ** 31 - 2)}.{rng.randrange(10 ** 6):06})"])),
    ])


def text(rng, names=("CHAR(12)", "VARCHAR(12)", "VARCHAR(60)")):
    collation = rng.choice(COLLATIONS)
    charset = collation.split("_")[0]

    def value():
        characters = "".join(rng.choices(AWKWARD_TEXT, k=rng.randint(0, 12)))
        return f"CONVERT({literal(characters)} USING {charset})"

    return f"{rng.choice(names)} CHARACTER SET {charset} COLLATE {collation}", value


def binary(rng, names=("BINARY(9)", "VARBINARY(9)")):
    return rng.choice(names), lambda: literal(bytes(rng.choices(AWKWARD_BYTES, k=rng.randint(0, 9))))


def members(rng):
    name = rng.choice(["ENUM", "SET"])
    labels = rng.sample(LABELS[name == "SET":], rng.randint(1, 6))
    most = len(labels) if name == "ENUM" else (1 << len(labels)) - 1
    return f"{name}({','.join(map(literal, labels))})", lambda: rng.randint(0, most)


def long_string(rng):
    return rng.choice([text(rng, ["TINYTEXT", "LONGTEXT"]), binary(rng, ["BLOB", "MEDIUMBLOB"])])


def point(rng):
    return "POINT", lambda: f"POINT({rng.random():.17e}, {rng.randrange(256)})"


KEY_TYPES = [integer, decimal, floating, fixed_floating, bit, temporal, temporal, text, text, binary,
             members]


def random_table(rng, name):
    types = [rng.choice(KEY_TYPES)(rng) for _ in range(rng.randint(1, 3))]
    key = [f"c{i}{rng.choice(['', '', ' DESC'])}" for i in range(len(types))]
    rng.shuffle(key)
    kind = rng.choice(["PRIMARY KEY", "PRIMARY KEY", "UNIQUE KEY", "KEY", None])
    types += [rng.choice([*KEY_TYPES, long_string, point])(rng) for _ in range(rng.randint(0, 6))]
    nullable = [rng.random() < 0.6 and not (kind == "PRIMARY KEY" and i < len(key))
                for i in range(len(types))]
    parts = [f"c{i} {type_} {'NULL' if null else 'NOT NULL'}"
             for i, ((type_, _), null) in enumerate(zip(types, nullable))]
    rng.shuffle(parts)
    parts += [f"{kind} ({', '.join(key)})"] * bool(kind)
    rows = [", ".join("NULL" if null and rng.random() < 0.15 else str(value())
                      for (_, value), null in zip(types, nullable))
            for _ in range(rng.choice([1, 40, 200]))]
    columns = ", ".join(f"c{i}" for i in range(len(types)))
    return (f"CREATE TABLE {quote(name)} ({', '.join(parts)});"
            f" INSERT IGNORE INTO {quote(name)} ({columns}) VALUES ({'), ('.join(rows)})")


SERVERS = {kind: Server(kind) for kind in ("mariadb", "mysql", "mysql57")}
DIRECTIONS = [(a, b) for a in SERVERS for b in ("mariadb", "mysql")]


def arrives_equal(seed, source_kind, target_kind, path):
    rng = random.Random(seed)
    tables = [random_table(rng, f"t{i}") for i in range(TABLES)]
    source = SERVERS[source_kind].database("SET sql_mode = 'ALLOW_INVALID_DATES'; " + ";".join(tables))
    target, rowboat = SERVERS[target_kind].absent(), Rowboat()
    target.server.write_by(path)
    settings = {"workers": rng.randint(1, 4), "chunk_rows": rng.choice([7, 31, 1000])}
    try:
        rowboat.run("run", "--verify", rowboat.profile(source, target, settings=settings))
        assert_same(source, target)
    except AssertionError as error:
        raise AssertionError("\n".join([str(error), *map(source.definition, source.tables())])) from None
    equal(rowboat.status()["rows"]["written"], sum(map(source.count, source.tables())), "written")
    source.drop()
    target.drop()


first, last = map(int, os.environ.get("SEEDS", "0-23").split("-"))
for seed in range(first, last + 1):
    way = DIRECTIONS[seed % len(DIRECTIONS)]
    paths = SERVERS[way[1]].write_paths
    path = paths[-1 - seed // len(DIRECTIONS) % len(paths)]
    case(f"seed {seed}: {way[0]} to {way[1]} by {path}", arrives_equal, seed, *way, path)
main()
