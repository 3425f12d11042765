"""Exchanges workbooks with openpyxl and LibreOffice. With --samples, writes those in tests/Excel and examples/data."""

import json
import shutil
import subprocess
import sys
import tempfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
from openpyxl.comments import Comment
from openpyxl.utils.datetime import CALENDAR_MAC_1904

ROOT = Path(__file__).resolve().parents[2]

NAMES = ["sku", "name", "stock", "price", "active", "since", "changed", "opens", "takes", "gross"]
ROWS = [
    ["007", "Żółw  & <co>", 12, 19.99, True, date(2024, 2, 29), datetime(2024, 2, 29, 12, 30, 5), time(8, 30), timedelta(hours=36), "=D5*2"],
    ["010", "two\nlines", "n/a", 5, False, date(1999, 12, 31), datetime(1999, 12, 31), time(0, 0), timedelta(minutes=90), "=D6*2"],
    [],
    [1001, " padded ", -3, 0.1, True, date(1950, 6, 1), datetime(2030, 1, 1, 23, 59, 59), time(23, 59, 59), None, "=1/0"],
]
EXPECTED = [
    ["007", "Żółw  & <co>", 12, 19.99, True, "2024-02-29", "2024-02-29T12:30:05+00:00", "08:30:00", "36:00:00", 39.98],
    ["010", "two\nlines", None, 5.0, False, "1999-12-31", "1999-12-31T00:00:00+00:00", "00:00:00", "01:30:00", 10.0],
    ["1001", " padded ", -3, 0.1, True, "1950-06-01", "2030-01-01T23:59:59+00:00", "23:59:59", None, None],
]

# What excel.php writes, as openpyxl gives it.
WRITTEN = {
    "North": [
        ("text", "whole", "float", "price", "flag", "day", "moment", "time", "list"),
        ("=1+1", 42, 0.1, 19.9, True, datetime(2024, 2, 29), datetime(2024, 7, 1, 10, 0, 5), "08:30:00", "[1,2]"),
        (" a  <b> & 😀\nz", "9007199254740993", 1e-07, "12345678901234567.89", False, datetime(1900, 3, 1), None, None, None),
    ],
    "R&D": [
        ("text", "whole", "float", "price", "flag", "day", "moment", "time", "list"),
        ("007", -7, "NAN", None, None, None, None, None, "[]"),
    ],
}


def price_list(path, is_1904=False):
    """A hidden sheet comes first. The table has a merged title, a comment, a blank row and a note."""
    book = openpyxl.Workbook()
    if is_1904:
        book.epoch = CALENDAR_MAC_1904
    book.active.title = "Rates"
    book.active.append(["currency", "rate"])
    book.active.append(["EUR", 4.25])
    sheet = book.create_sheet("Prices")
    book["Rates"].sheet_state = "hidden"
    book.active = sheet
    for row in [["Price list, spring"], ["Valid from", date(2024, 3, 1)], [], NAMES, *ROWS, [], ["Prices are net: add VAT."]]:
        sheet.append(row)
    sheet.merge_cells("A1:J1")
    sheet["B5"].comment = Comment("Ask first", "Jo")
    for row in (5, 6, 8):
        sheet[f"D{row}"].number_format = '#,##0.00 "zł"'
    book.create_sheet("Empty")
    book.save(path)


def code_list(path):
    """The last two columns have formats that do not pad."""
    book = openpyxl.Workbook()
    formats = ["00000", "00000", "00\\-000", '"INV-"0000', "[<=99999]00000;00000\\-0000", '0#" "##" "##', "#,##0", "00.0"]
    book.active.append(["zip", "far", "pl", "invoice", "zip4", "phone", "count", "hours"])
    for row in [[1234, 90210, 950, 42, 2134, 61234, 7, 5], [0, 10001, 31000, 123456, 21341234, 12345, 1200, 1.5]]:
        book.active.append(row)
        for cell, code in zip(book.active[book.active.max_row], formats):
            cell.number_format = code
    book.save(path)


def code_samples(folder):
    own = folder / "openpyxl.xlsx"
    code_list(own)
    for kind in ("xlsx", "xls", "ods"):
        convert([own], kind, folder / kind)
    return {own.name: own} | {f"libreoffice.{kind}": folder / kind / f"openpyxl.{kind}" for kind in ("xlsx", "xls", "ods")}


def supplier_list(path):
    book = openpyxl.Workbook()
    book.active.title = "Prices"
    for row in [
        ["North Hardware: price list"],
        [],
        ["Item no.", "Description", "Net price", "In stock"],
        ["007", "Hex  bolt ", 0.35, 1200],
        [1001, "Hammer", 19.99, "n/a"],
        [],
        [1002, "Drill", "call us", 4],
        [None, "Gloves", 3.2, 50],
        [],
        ["Prices are in euros, without VAT."],
    ]:
        book.active.append(row)
    book.active.merge_cells("A1:D1")
    book.save(path)


def convert(paths, kind, folder):
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, *paths], check=True, capture_output=True)


def samples(folder):
    """Gives the files by name."""
    own = [folder / "1900.xlsx", folder / "1904.xlsx"]
    price_list(own[0])
    price_list(own[1], is_1904=True)
    files = {f"openpyxl-{path.name}": path for path in own}
    for kind in ("xlsx", "xls", "ods"):
        convert(own, kind, folder / kind)
        files |= {f"libreoffice-{path.stem}.{kind}": folder / kind / f"{path.stem}.{kind}" for path in own}
    return files


def flow(*arguments):
    command = ["php", "-d", f"extension={ROOT / 'build/flow_php.so'}", Path(__file__).with_suffix(".php"), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def same(name, actual, expected):
    if repr(actual) != repr(expected):
        sys.exit(f"{name}:\n  expected {expected!r}\n  but got  {actual!r}")
    print(f"ok  {name}")


def check_written(name, path):
    book = openpyxl.load_workbook(path, data_only=True)
    same(name, {sheet.title: list(sheet.values) for sheet in book}, WRITTEN)
    sheet = book["North"]
    looks = (sheet["A1"].font.b, bool(sheet["A2"].font.b), sheet["D2"].number_format, sheet.column_dimensions["G"].width > 19)
    same(f"{name}: looks", looks, (True, False, "0.00", True))


def main(folder):
    files = samples(folder)
    if "--samples" in sys.argv:
        for name, path in files.items():
            shutil.copy(path, ROOT / "tests/Excel/samples" / name)
        for name, path in code_samples(folder).items():
            shutil.copy(path, ROOT / "tests/Excel/codes" / name)
        supplier_list(ROOT / "examples/data/supplier-north.xlsx")
        return

    for name, path in files.items():
        # openpyxl calculates no formula.
        expected = [[*row[:-1], None] for row in EXPECTED] if name.startswith("openpyxl") else EXPECTED
        same(f"reads {name}", json.loads(flow("read", path)), [dict(zip(NAMES, row)) for row in expected])

    ours = [folder / "ours.xlsx", folder / "open.ods"]
    flow("write", *ours)
    check_written("openpyxl opens XLSX", ours[0])
    same("the header is frozen", openpyxl.load_workbook(ours[0])["R&D"].freeze_panes, "A2")
    convert(ours, "xlsx", folder / "back")
    for path in ours:
        check_written(f"LibreOffice opens {path.suffix[1:].upper()}", folder / "back" / f"{path.stem}.xlsx")


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
