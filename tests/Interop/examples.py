"""Checks what the analytic scripts in examples/ print against DuckDB or Decimal. Exits with 1 on any difference.

Each runs with and without the extension, on its sample data and on a larger random input. To add one, write a
function that gives the expected rows for its input files, and enter it in EXAMPLES.
"""

import csv
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import zip_longest
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parents[2]
BACKENDS = {"natively": ["-d", f"extension={ROOT / 'build' / 'flow_php.so'}"], "in PHP": []}
ROWS = 20_000

database = duckdb.connect()
database.execute("SET TimeZone = 'UTC'")


def query(sql, *files):
    result = database.execute(sql, [str(file) for file in files])
    return [[column[0] for column in result.description], *result.fetchall()]


def top_3_per_group(lines):
    return query(
        """
        SELECT country, sku, sum(quantity) AS sold FROM read_csv(?) GROUP BY country, sku
        QUALIFY rank() OVER (PARTITION BY country ORDER BY sold DESC) <= 3
        ORDER BY country, sold DESC, sku
        """,
        lines,
    )


def invoices(lines):
    def cents(amount):
        return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)

    nets = defaultdict(lambda: defaultdict(Decimal))
    with open(lines, newline="") as file:
        for line in csv.DictReader(file):
            net = Decimal(line["unit_price"]) * int(line["quantity"]) * (1 - Decimal(line["discount"]))
            nets[line["invoice"]][Decimal(line["vat_rate"])] += cents(net)

    rows = [["invoice", "net", "vat", "gross"]]
    for invoice, by_rate in sorted(nets.items()):
        net, vat = sum(by_rate.values()), sum(cents(net * rate) for rate, net in by_rate.items())
        rows.append([invoice, net, vat, net + vat])
    return rows


def revenue_at_price(sales, prices):
    return query(
        """
        SELECT strftime(sold_at, '%Y-%m') AS month, sku, sum(price * quantity) AS revenue,
               count(*) FILTER (price IS NULL) AS unpriced
        FROM (FROM read_csv(?)) AS sales
        ASOF LEFT JOIN (
            SELECT sku AS priced, valid_from::TIMESTAMPTZ AS valid_from, price FROM read_csv(?, types = {price: 'DECIMAL(10, 2)'})
        ) AS prices ON sku = priced AND sold_at >= valid_from
        GROUP BY ALL ORDER BY month, sku
        """,
        sales,
        prices,
    )


def random_sales(dice):
    yield ["sold_at", "sku", "quantity"]
    for _ in range(ROWS):
        sold_at = datetime(2024, 1, 1) + timedelta(hours=dice.randrange(366 * 24))
        yield [f"{sold_at.isoformat()}Z", f"S{dice.randrange(40):02}", dice.randint(1, 9)]


def random_prices(dice):
    yield ["sku", "valid_from", "price"]
    for change in dice.sample(range(38 * 366), 600):
        day = datetime(2024, 1, 1) + timedelta(days=change % 366)
        yield [f"S{change // 366:02}", day.date(), Decimal(dice.randint(1, 20_000)).scaleb(-2)]


def sessions_and_funnel(visits):
    return query(
        """
        WITH pauses AS (
            SELECT *, "at" - lag("at") OVER (PARTITION BY user_id ORDER BY "at") AS pause FROM read_csv(?)
        ), numbered AS (
            SELECT *, count(*) FILTER (pause > INTERVAL 30 MINUTE) OVER (PARTITION BY user_id ORDER BY "at") AS session FROM pauses
        ), viewed AS (
            SELECT user_id, session, min("at") AS start, min("at") FILTER (event = 'view') AS viewed FROM numbered GROUP BY ALL
        ), carted AS (
            SELECT viewed.*, min("at") FILTER (event = 'cart' AND "at" >= viewed.viewed) AS carted
            FROM viewed JOIN numbered USING (user_id, session) GROUP BY ALL
        ), purchased AS (
            SELECT carted.*, min("at") FILTER (event = 'purchase' AND "at" >= carted.carted) AS purchased
            FROM carted JOIN numbered USING (user_id, session) GROUP BY ALL
        )
        SELECT start::DATE AS day, count(*) AS sessions, count(viewed) AS viewed, count(carted) AS carted, count(purchased) AS purchased
        FROM purchased GROUP BY ALL ORDER BY day
        """,
        visits,
    )


def random_visits(dice):
    yield ["user_id", "at", "event"]
    for _ in range(ROWS):
        # Whole minutes, so that events tie and pauses are exactly 30 minutes long.
        at = datetime(2024, 3, 1) + timedelta(minutes=dice.randrange(5 * 24 * 60))
        yield [dice.randrange(50), f"{at.isoformat()}Z", dice.choice(["view", "view", "cart", "purchase"])]


def random_invoice_lines(dice):
    yield ["invoice", "country", "sku", "quantity", "unit_price", "discount", "vat_rate"]
    for _ in range(ROWS):
        yield [
            f"N{dice.randrange(ROWS // 5):05}",
            f"C{dice.randrange(200):03}",
            f"S{dice.randrange(40):02}",
            dice.randint(-2, 9),
            Decimal(dice.randint(1, 20_000)).scaleb(-2),
            dice.choice(["0", "0.05", "0.10", "0.15", "0.25"]),
            dice.choice(["0", "0.055", "0.07", "0.19", "0.25"]),
        ]


# The files of examples/data, each with what makes the rows of its random twin.
INPUTS = {
    "visits.csv": random_visits,
    "invoice-lines.csv": random_invoice_lines,
    "sales.csv": random_sales,
    "prices.csv": random_prices,
}

# Each script, with what gives the rows that it must print, and its input files.
EXAMPLES = {
    "sessions-and-funnel.php": (sessions_and_funnel, ["visits.csv"]),
    "top-3-per-group.php": (top_3_per_group, ["invoice-lines.csv"]),
    "invoices.php": (invoices, ["invoice-lines.csv"]),
    "revenue-at-price.php": (revenue_at_price, ["sales.csv", "prices.csv"]),
}


def difference(script, options, files, expected):
    result = subprocess.run(["php", *options, ROOT / "examples" / script, *files], capture_output=True, text=True)
    if result.returncode != 0 or result.stderr:
        return result.stdout + result.stderr
    wanted = [["" if value is None else str(value) for value in row] for row in expected]
    if len(wanted) < 2:
        return "no rows are expected, so nothing is checked"
    pairs = zip_longest(csv.reader(result.stdout.splitlines()), wanted)
    return next((f"got {ours}, expected {theirs}" for ours, theirs in pairs if ours != theirs), None)


def main():
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in INPUTS.items():
            with open(Path(folder) / name, "w", newline="") as file:
                csv.writer(file).writerows(rows(random.Random(name)))

        for script, (reference, names) in EXAMPLES.items():
            for data, root in {"sample": ROOT / "examples" / "data", "random": Path(folder)}.items():
                files = [root / name for name in names]
                expected = reference(*files)
                for backend, options in BACKENDS.items():
                    found = difference(script, options, files, expected)
                    failed = failed or found is not None
                    print("FAILED" if found else "ok    ", f"{script} on {data} data, {backend}", found or "", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
