#!/usr/bin/env python3
"""Draws the last run of the core suite as a bar chart."""

import argparse
import json
from html import escape
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]

# Mid tones, which show on white and on black. The chart has no background of its own.
INK = "#777f89"
COLOURS = ["#e0662b", "#4a8bd4", "#8f979f"]
WIDTH, LEFT, LONGEST_BAR, TOP, BAR, GAP = 720, 130, 440, 40, 17, 14


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(content)}</text>'


def chart(run: dict[str, Any]) -> str:
    title = f"{run['rows']:,} rows on {run['setting']['cores']} cores. Shorter is faster; each group has its own scale."
    shapes = [text(0, 18, title)]
    y = TOP
    for result in run["results"]:
        times = {engine: figures["seconds"] for engine, figures in result["engines"].items()}
        shapes.append(text(0, y + BAR * len(times) / 2 + 3, result["workload"], ' font-weight="bold"'))
        for (engine, seconds), colour in zip(times.items(), COLOURS, strict=True):
            length = LONGEST_BAR * seconds / max(times.values())
            shapes.append(f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="{BAR - 3}" fill="{colour}"/>')
            shapes.append(text(LEFT + length + 6, y + BAR - 5, f"{engine} {seconds:.2f} s"))
            y += BAR
        y += GAP

    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" viewBox="0 0 {WIDTH} {y}" '
        f'role="img" font-family="sans-serif" font-size="13" fill="{INK}">'
    )
    return "\n".join([opening, "<title>Seconds per workload and engine</title>", *shapes, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="?", type=Path, default=ROOT / "build/bench/core.json")
    parser.add_argument("chart", nargs="?", type=Path, default=ROOT / "docs/performance.svg")
    arguments = parser.parse_args()
    if not arguments.figures.exists():
        parser.error(f"{arguments.figures} is missing. Run make bench.")
    arguments.chart.write_text(chart(json.loads(arguments.figures.read_text())))


if __name__ == "__main__":
    main()
