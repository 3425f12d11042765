#!/usr/bin/env python3
"""Times a product feed through asColumns() against an XMLReader loop, and checks that its memory is flat.

Both make the same rows and add up something of every column, and their answers are compared. A time is the median of
several runs; it covers inference but not starting the process. Memory is the peak of the whole process, on the feed
and on ten times the feed, which needs 5 GB in the temporary directory. Fails if a target is missed.

Needs Linux and `make build`.
"""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORDS = "light steel oak garden lamp chair table żółty grün café large small set pro classic outdoor".split()
DISTINCT_ROWS = 25_000
MOST_TIME = 0.1
MOST_MB = 150


def product(number, dice):
    def words(count):
        return " ".join(dice.choices(WORDS, k=count))

    brand = f"    <brand>{words(1)} &amp; Co</brand>\n" if dice.random() < 0.8 else ""
    images = "".join(f"    <image>https://img.example.com/{number}-{n}.jpg</image>\n" for n in range(dice.randrange(4)))
    return f"""  <product id="{number}">
    <sku>SKU-{dice.randrange(10**7):07}</sku>
    <name>{words(4)}</name>
{brand}    <price currency="EUR">{dice.randrange(100, 99_999) / 100:.2f}</price>
    <stock>{dice.randrange(500)}</stock>
    <available>{dice.choice(["true", "false"])}</available>
    <updated>2024-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}</updated>
    <size><width>{dice.randrange(200)}</width><height>{dice.randrange(200)}</height></size>
    <url>https://shop.example.com/p/{number}</url>
{images}    <description><![CDATA[<p>{words(dice.randint(3, 12))}</p>]]></description>
  </product>
""".encode()


def write_feed(path, rows):
    dice = random.Random(1)
    products = [product(number, dice) for number in range(min(rows, DISTINCT_ROWS))]
    with open(path, "wb") as feed:
        feed.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<catalog>\n')
        for start in range(0, rows, len(products)):
            feed.write(b"".join(products[: rows - start]))
        feed.write(b"</catalog>\n")
        # Or the kernel would be writing it out during the first run.
        feed.flush()
        os.fsync(feed.fileno())
    return path.stat().st_size / 1e6


def run(extension, job, path):
    command = ["php", "-d", f"extension={extension}", "-d", "memory_limit=128M", HERE / "xml.php", job, path]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode != 0 or not process.stdout.startswith("{"):
        sys.exit(f"{job} failed:\n{process.stdout}{process.stderr}")
    return json.loads(process.stdout)


def check(ours, theirs):
    for left, right in zip(ours, theirs, strict=True):
        if not (math.isclose(left, right, rel_tol=1e-9) if isinstance(right, float) else left == right):
            sys.exit(f"The answers differ.\nFlow: {ours}\nLoop: {theirs}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=925_000, help="default 925,000, which is 500 MB")
    parser.add_argument("--runs", type=int, default=3, help="of each (default 3)")
    parser.add_argument("--extension", type=Path, default=HERE.parent / "build" / "flow_php.so")
    arguments = parser.parse_args()
    extension = arguments.extension.resolve()

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "feed.xml"
        size = write_feed(path, arguments.rows)
        pairs = [(run(extension, "flow", path), run(extension, "loop", path)) for _ in range(arguments.runs)]
        large_size = write_feed(path, 10 * arguments.rows)
        large = run(extension, "flow", path)

    for ours, theirs in pairs:
        check(ours["totals"], theirs["totals"])
    check(large["totals"][:1], [10 * arguments.rows])
    flow, loop = (statistics.median(pair[side]["seconds"] for pair in pairs) for side in (0, 1))
    peak = max(ours["mb"] for ours, _ in pairs)

    print("| Feed | `asColumns()` | `XMLReader` loop | Time ratio | Peak memory |\n| - | - | - | - | - |")
    print(f"| {size:,.0f} MB | {flow:.2f} s | {loop:.2f} s | {flow / loop:.3f} | {peak:.0f} MB |")
    print(f"| {large_size:,.0f} MB | {large['seconds']:.2f} s | | | {large['mb']:.0f} MB |")
    missed = [f"asColumns() takes more than {MOST_TIME} of the loop's time."] if flow / loop > MOST_TIME else []
    missed += [f"Peak memory is over {MOST_MB} MB."] if max(peak, large["mb"]) > MOST_MB else []
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
