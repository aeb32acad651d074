"""The one chart: what a tool call waits for each hook, as SVG.

The times span powers of ten, so the axis is logarithmic and the marks are dots: on such an axis
the length of a bar would mean nothing.
"""

import math
from xml.sax.saxutils import escape

from .subject import Json
from .timing import EMPTY, GUARD

WIDTH, LEFT, RIGHT, TOP, ROW = 800, 200, 210, 70, 34
INK, MUTED, GRID, ACCENT = "#1f2328", "#656d76", "#d8dee4", "#0969da"


def duration(nanoseconds: float) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6)):
        if nanoseconds >= size:
            return f"{nanoseconds / size:.3g} {unit}"
    return f"{nanoseconds / 1e3:.0f} µs"


def label(x: float, y: float, text: str, anchor: str = "start", colour: str = INK) -> str:
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}" fill="{colour}">{escape(text)}</text>'


def draw(results: Json) -> str:
    processes = results["hooks"]["all"]
    powers = [math.log10(process["median_ns"]) for process in processes.values()]
    low, high = math.floor(min(powers)), math.ceil(max(powers))
    bottom = TOP + ROW * len(processes)

    def position(power: float) -> float:
        return LEFT + (power - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    method = f"Median over {results['calls']:,} commands, spawn to exit. Logarithmic axis."
    parts = [
        '<rect width="100%" height="100%" fill="#ffffff"/>',
        f'<g font-size="17" font-weight="600">{label(16, 28, "Time added to a tool call")}</g>',
        label(16, 50, method, colour=MUTED),
    ]
    for power in range(low, high + 1):
        x = position(power)
        parts.append(f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="{GRID}"/>')
        parts.append(label(x, bottom + 20, duration(10**power), "middle", MUTED))
    for row, (name, power) in enumerate(zip(processes, powers)):
        y, process = TOP + ROW * row + ROW // 2, processes[name]
        colour = ACCENT if name == GUARD else MUTED
        times = process["median_times_empty"]
        ratio = f"{times:,.{2 if times < 10 else 0}f}× empty"
        parts += [
            f'<path d="M{LEFT} {y}H{WIDTH - RIGHT}" stroke="{GRID}" stroke-dasharray="2 4"/>',
            f'<circle cx="{position(power):.1f}" cy="{y}" r="7" fill="{colour}"/>',
            label(LEFT - 16, y + 5, "empty static program" if name == EMPTY else name, "end"),
            label(WIDTH - RIGHT + 64, y + 5, duration(process["median_ns"]), "end"),
            label(WIDTH - 12, y + 5, ratio, "end", MUTED),
        ]
    size = f'width="{WIDTH}" height="{bottom + 36}" viewBox="0 0 {WIDTH} {bottom + 36}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, *parts, "</svg>\n"])
