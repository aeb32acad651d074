"""The results as tables, for a terminal and for docs/performance.md, and the README's lines."""

import re
import textwrap
from pathlib import Path

from .instructions import EXTRA_RULES
from .subject import Json
from .timing import EMPTY, GUARD, UNCACHED

Table = list[list[str]]


def micros(nanoseconds: float) -> str:
    return f"{nanoseconds / 1000:,.{1 if nanoseconds < 100_000 else 0}f}"


def time_table(hooks: Json) -> Table:
    table = [["calls", "hook", "median µs", "× empty", "× guard", "mean µs", "× empty", "× guard"]]
    for group, members in hooks.items():
        for name, hook in members.items():
            row = [f"{hook['calls']:,} {'in all' if group == 'all' else group}", name]
            for kind in ("median", "mean"):
                ratios = [f"{hook[f'{kind}_times_{other}']:,.2f}" for other in ("empty", "guard")]
                row += [micros(hook[f"{kind}_ns"]), *ratios]
            table.append(row)
    return table


def scenario_table(scenarios: Json) -> Table:
    table = [["a call that", "verdict", "median µs", "× empty"]]
    for name, hook in scenarios.items():
        verdict = "refused" if hook["refused"] else "allowed"
        ratio = f"{hook['median_times_empty']:,.2f}"
        table.append([name, verdict, micros(hook["median_ns"]), ratio])
    beside = [hook.get("beside", "") for hook in scenarios.values()]
    return (
        [[*row, cell] for row, cell in zip(table, ["that is", *beside])] if any(beside) else table
    )


def memory_table(hooks: Json) -> Table:
    table = [["hook", "page faults", "peak KiB", "calls refused"]]
    for name, hook in hooks["all"].items():
        table.append([name, *(f"{hook[k]:,.0f}" for k in ("page_faults", "peak_kib", "refused"))])
    return table


def decision_table(results: Json) -> Table:
    kinds = ("median", "mean", "p99")
    return [
        ["decision", *kinds],
        ["warm, µs", *(micros(results["warm_decision_ns"][k]) for k in kinds)],
        ["first in a process, µs", *(micros(results["first_decision_ns"][k]) for k in kinds)],
    ]


def instruction_table(results: Json) -> Table:
    growth = results["growth"]
    worst = max(growth, key=growth.get)
    return [
        ["instructions for", "counted"],
        ["a decision, median", f"{results['decision_instructions']['median']:,.0f}"],
        ["a `batch` line, mean", f"{results['batch_line_instructions']:,.0f}"],
        [f"the same with {EXTRA_RULES:,} more rules", f"{results['extra_rules_ratio']:.2f}×"],
        [f"10× the input, worst of {len(growth)} shapes ({worst})", f"{growth[worst]:.2f}×"],
    ]


def tables(results: Json) -> list[Table]:
    hooks = results["hooks"]
    return [
        time_table(hooks),
        scenario_table(results["scenarios"]),
        memory_table(hooks),
        decision_table(results),
        *([instruction_table(results)] if "growth" in results else []),
    ]


def aligned(table: Table) -> str:
    """A column whose last cell is a number stands to the right."""
    widths = [max(map(len, column)) for column in zip(*table)]
    pads = [str.rjust if re.fullmatch(r"[\d,.×]+", cell) else str.ljust for cell in table[-1]]
    return "\n".join(
        "  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths)).rstrip()
        for row in table
    )


def markdown(table: Table) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def conditions(results: Json) -> str:
    line = "Measured on {cpu}, {cores} cores, {system}, at a load of {load:.1f}".format(
        **results["machine"]
    )
    return (
        f"{line}: {results['calls']:,} commands, {results['rounds']} runs of each, "
        f"in a checkout of {results['project_files']:,} files."
    )


def as_text(results: Json) -> str:
    return "\n\n".join([*map(aligned, tables(results)), conditions(results)])


def as_markdown(results: Json) -> str:
    return "\n\n".join([textwrap.fill(conditions(results), 100), *map(markdown, tables(results))])


def headlines(results: Json) -> str:
    hooks = results["hooks"]["all"]
    guard = hooks[GUARD]
    lines = [
        f"On {results['calls']:,} commands that real agents ran, the whole hook takes a median "
        f"{micros(guard['median_ns'])} µs: {guard['median_times_empty']:.2f} times an empty "
        f"program (mean {guard['mean_times_empty']:.2f}).",
        *(
            f"{name} takes {hook['median_times_guard']:.1f} times as long "
            f"(mean {hook['mean_times_guard']:.1f})."
            for name, hook in hooks.items()
            if name not in (EMPTY, GUARD, UNCACHED)
        ),
        f"A warm decision takes a median {micros(results['warm_decision_ns']['median'])} µs. "
        f"The hook peaks at {guard['peak_kib']:,} KiB of memory.",
    ]
    return "\n".join(textwrap.fill(f"- {line}", 100, subsequent_indent="  ") for line in lines)


def update_page(page: Path, figures: str) -> None:
    """Replaces what stands between the page's two `figures` comments."""
    before, start, _, end, after = re.split(r"(<!-- /?figures -->)", page.read_text("utf-8"))
    page.write_text(f"{before}{start}\n\n{figures}\n\n{end}{after}", "utf-8")
