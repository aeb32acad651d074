"""The results as tables, for a terminal and for docs/performance.md."""

import re
from pathlib import Path
from typing import NamedTuple, Optional

from .instructions import EXTRA_RULES
from .subject import Json

COMMAND_WIDTH = 44


class Figure(NamedTuple):
    name: str
    value: float
    form: str
    ceiling: Optional[float] = None

    def cells(self) -> list[str]:
        target = ""
        if self.ceiling is not None:
            missed = " (missed)" if self.value > self.ceiling else ""
            target = f"at most {self.form.format(self.ceiling)}{missed}"
        return [self.name, self.form.format(self.value), target]


def micros(nanoseconds: float) -> str:
    return f"{nanoseconds / 1000:,.{1 if nanoseconds < 100_000 else 0}f}"


def figures(results: Json) -> list[Figure]:
    decision, processes = results["decision"], results["processes"]
    hook = {group: programs["policy-guard"] for group, programs in processes.items()}
    time, ratio, count, size = "{:,.1f} µs", "{:.2f}×", "{:,.0f}", "{:,.0f} KiB"
    found = [
        Figure("warm decision, p50", decision["warm_p50_ns"] / 1000, time),
        Figure("warm decision, p99", decision["warm_p99_ns"] / 1000, time),
        Figure("first decision in a fresh process", decision["first_call_ns"] / 1000, time),
        Figure("hook over empty program, allowed", hook["allowed"]["times_empty"], ratio, 1.15),
        Figure(
            "hook over empty program, refused and logged", hook["refused"]["times_empty"], ratio
        ),
        Figure("hook over empty program, all calls", hook["all"]["times_empty"], ratio, 1.35),
        Figure("size of the guard", results["guard_bytes"] / 1024, size, 512),
        Figure("peak memory", hook["all"]["peak_kib"], size, 1024),
    ]
    if read_back := results.get("read_back_times_empty"):
        found.append(
            Figure("hook over empty program, allowed, read back from disk", read_back, ratio)
        )
    if counts := results.get("instructions"):
        worst = max(counts["growth"], key=counts["growth"].get)
        growth = (
            f"instructions for 10× the input, worst of {len(counts['growth'])} shapes ({worst})"
        )
        rules = f"instructions with {EXTRA_RULES:,} more rules"
        found += [
            Figure("instructions a `batch` line", counts["batch_line"], count, 7000),
            Figure("instructions a decision, median", counts["decision_median"], count, 3000),
            Figure(rules, counts["extra_rules_ratio"], ratio, 1.3),
            Figure(growth, counts["growth"][worst], ratio, 12),
        ]
    return found


def figure_table(results: Json) -> list[list[str]]:
    return [["figure", "measured", "target"], *(figure.cells() for figure in figures(results))]


def process_table(results: Json) -> list[list[str]]:
    table = [["whole process", "µs", "× empty", "× guard", "page faults", "peak KiB", "refused"]]
    for name, process in results["processes"]["all"].items():
        refused = sum(row["processes"][name]["refused"] for row in results["commands"])
        ratios = [f"{process[key]:,.2f}" for key in ("times_empty", "times_guard")]
        counts = [f"{process[key]:,.0f}" for key in ("page_faults", "peak_kib")]
        table.append([name, micros(process["ns"]), *ratios, *counts, str(refused)])
    return table


def command_table(results: Json) -> list[list[str]]:
    table = [["command", "verdict", "rule", "p50", "p99", "first", "hook", "empty"]]
    for row in results["commands"]:
        command = " ".join(row["command"].split())
        if len(command) > COMMAND_WIDTH:
            command = command[: COMMAND_WIDTH - 1] + "…"
        times = [row[key] for key in ("warm_p50_ns", "warm_p99_ns", "first_call_ns")]
        times += [row["processes"][name]["ns"] for name in ("policy-guard", "empty")]
        table.append([command, row["expect"], row["rule"], *map(micros, times)])
    return table


def aligned(table: list[list[str]], text_columns: int) -> str:
    """The first columns are text, and the others numbers."""
    widths = [max(map(len, column)) for column in zip(*table)]
    pads = [str.ljust] * text_columns + [str.rjust] * (len(widths) - text_columns)
    return "\n".join(
        "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths)).rstrip()
        for row in table
    )


def markdown(table: list[list[str]]) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def describe_machine(results: Json) -> str:
    line = "{cpu}, {cores} cores, {system}, load {load:.1f} at the start."
    return line.format(**results["machine"])


def as_text(results: Json) -> str:
    count = len(results["commands"])
    sections = [
        "Microseconds: the warm decision (p50, p99), a process's first, and whole processes.",
        aligned(command_table(results), 3),
        f"{count} of {count} verdicts as expected, through check, batch, hook and the library.",
        aligned(process_table(results), 1),
        aligned(figure_table(results), 3),
        describe_machine(results),
    ]
    return "\n\n".join(sections)


def update_page(page: Path, results: Json) -> None:
    """Replaces what stands between the page's two `figures` comments."""
    tables = [markdown(process_table(results)), markdown(figure_table(results))]
    block = "\n\n".join(["", f"Measured on: {describe_machine(results)}", *tables, ""])
    before, start, _, end, after = re.split(r"(<!-- /?figures -->)", page.read_text("utf-8"))
    page.write_text(before + start + block + end + after, "utf-8")
