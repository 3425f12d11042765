"""The test data, and one spelling of its values that PHP and Python share.

A type is a list: its kind, then its parameters. Every value is nullable, at any depth.
"""

import struct
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import pyarrow as pa

ROWS = 600
LONG = "x" * 70  # Longer than the statistics of most writers.
NAN, INF = float("nan"), float("inf")

FLAT = {
    "integer": (["integer"], [-(2**63), -1, 0, 2**53 + 1, 2**63 - 1]),
    "float": (["float"], [-INF, -1.5, -0.0, 0.0, 5e-324, NAN, 0.1, INF]),
    "finite": (["float"], [-2.5, 0.25, 1e300]),
    "boolean": (["boolean"], [False, True]),
    "string": (["string"], ["", "a", "nul\0", LONG + "a", LONG + "b", "żółć 🐘"]),
    "binary": (["binary"], [b"", b"\0", b"\x7f", b"\x80", b"\xff" * 70]),
    "date": (["date"], [date(1, 1, 1), date(1969, 12, 31), date(9999, 12, 31)]),
    "datetime": (
        ["datetime"],
        [
            datetime(*parts, tzinfo=timezone.utc)
            for parts in [(1, 1, 2), (1969, 12, 31, 23, 59, 59, 999999), (9999, 1, 1)]
        ],
    ),
    "time": (["time"], [time(0), time(12, 0, 0, 1), time(23, 59, 59, 999999)]),
    "uuid": (["uuid"], [UUID(digit + "0000000-0000-4000-8000-000000000001") for digit in "078f"]),
    "json": (["json"], ["[]", '{"a": [1, "ż", null]}']),
    "small": (["decimal", 9, 2], [Decimal(text) for text in ["-9999999.99", "-0.01", "0.00", "1.28"]]),
    "medium": (["decimal", 18, 6], [Decimal(text) for text in ["-1.000001", "999999999999.999999"]]),
    "wide": (["decimal", 38, 4], [Decimal(text) for text in ["-" + "9" * 34 + ".9999", "-1.2900", "9" * 34 + ".9999"]]),
}

RECORD = ["structure", {name: kind for name, (kind, _) in FLAT.items()}]
RECORDS = [{name: values[end] for name, (_, values) in FLAT.items()} for end in (0, -1)] + [dict.fromkeys(FLAT)]

COLUMNS = {
    **FLAT,
    "list": (["list", ["list", ["integer"]]], [[], [None], [[]], [[1, None], None, [2]]]),
    "map": (["map", ["string"], ["float"]], [[], [("b", NAN), ("7", None), ("", 1.5)]]),
    "numbered": (["map", ["integer"], ["list", ["string"]]], [[(5, ["a", None]), (-1, None), (0, [])]]),
    "structure": (RECORD, RECORDS),
    "structures": (["list", RECORD], [[], [None, *RECORDS]]),
}

TYPES = {"id": ["integer"], **{name: kind for name, (kind, _) in COLUMNS.items()}}


def spread(values):
    """Runs of each value and of null, so that pages differ in their bounds."""
    return [[*values, None][row * (len(values) + 1) // ROWS] for row in range(ROWS)]


DATA = {"id": list(range(ROWS)), **{name: spread(values) for name, (_, values) in COLUMNS.items()}}


def arrow_type(kind, annotated=True):
    match kind:
        case ["decimal", precision, scale]:
            return pa.decimal128(precision, scale)
        case ["list", element]:
            return pa.list_(arrow_type(element, annotated))
        case ["map", key, value]:
            return pa.map_(arrow_type(key), arrow_type(value, annotated))
        case ["structure", fields]:
            return pa.struct({name: arrow_type(field, annotated) for name, field in fields.items()})
    return {
        "integer": pa.int64(),
        "float": pa.float64(),
        "boolean": pa.bool_(),
        "string": pa.string(),
        "binary": pa.binary(),
        "date": pa.date32(),
        "datetime": pa.timestamp("us", "UTC"),
        "time": pa.time64("us"),
        "uuid": pa.uuid() if annotated else pa.binary(16),
        "json": pa.json_() if annotated else pa.string(),
    }[kind[0]]


def arrow_table():
    # pyarrow builds no nested extension type from Python values, but casts to one.
    def stored(value):
        match value:
            case UUID():
                return value.bytes
            case dict():
                return {name: stored(field) for name, field in value.items()}
            case list():
                return [stored(element) for element in value]
        return value

    return pa.table(
        {
            name: pa.array(stored(DATA[name]), arrow_type(kind, False)).cast(arrow_type(kind))
            for name, kind in TYPES.items()
        }
    )


def spell(kind, value):
    """As JSON that loses nothing: flow.php reads and prints the same."""
    if value is None:
        return None
    match kind:
        case ["float"]:
            return struct.pack(">d", NAN if value != value else value).hex()
        case ["binary"]:
            return value.hex()
        case ["date"]:
            return value.isoformat()
        case ["datetime"]:
            in_utc = value.astimezone(timezone.utc) if value.tzinfo else value
            return in_utc.replace(tzinfo=None).isoformat(timespec="microseconds")
        case ["time"]:
            clock = (datetime.min + value).time() if isinstance(value, timedelta) else value
            return clock.isoformat(timespec="microseconds")
        case ["uuid"]:
            return str(value)
        case ["decimal", _, _]:
            return format(Decimal(value), "f")
        case ["list", element]:
            return [spell(element, item) for item in value]
        case ["map", key, element]:
            return [[spell(key, name), spell(element, item)] for name, item in value]
        case ["structure", fields]:
            return {name: spell(field, value[name]) for name, field in fields.items()}
    return value


def spell_columns(types, columns):
    return {name: [spell(kind, value) for value in columns[name]] for name, kind in types.items()}
