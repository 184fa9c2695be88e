"""The results as a Markdown table, a line at a time."""

from row import Row
from runner import Result

WIDTHS = {
    "Row": 26,
    "Side": 9,
    "CPU s": 7,
    "Wall s": 7,
    "Peak MB": 7,
    "Out MB": 7,
    "Quality": 34,
    "Ratio": 40,
    "Target": 8,
}


def line(*cells: str) -> str:
    padded = [*cells, *[""] * (len(WIDTHS) - len(cells))]
    return "| " + " | ".join(cell.ljust(width) for cell, width in zip(padded, WIDTHS.values())) + " |"


def header() -> str:
    return line(*WIDTHS) + "\n" + line(*("-" * width for width in WIDTHS.values()))


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}"


def result_line(name: str, side: str, result: Result, *rest: str) -> str:
    size = figure(result.output_bytes / 1e6) if result.output_bytes else ""
    return line(
        name,
        side,
        figure(result.cpu),
        figure(result.wall),
        f"{result.peak_kb * 1.024e-3:.0f}",
        size,
        result.quality,
        *rest,
    )


def ratio(row: Row, ours: Result, peer: Result | None, baseline: Result | None) -> str:
    if peer:
        size = f", size {ours.output_bytes / peer.output_bytes:.2f}" if peer.output_bytes else ""
        return f"{peer.cpu / ours.cpu:.1f} times as fast{size}"
    if baseline:
        cpu, wall, peak = ours.cpu / baseline.cpu, ours.wall / baseline.wall, ours.peak_kb / baseline.peak_kb
        return f"CPU {cpu:.2f}, wall {wall:.2f}, memory {peak:.2f} of {row.baseline}"
    if row.peer and row.published:
        return f"{row.published / ours.cpu:.1f} times {row.peer.value}'s published {row.published:g} s"
    return ""


def gain(row: Row, one_thread: Result, ours: Result, separate: Result) -> str:
    most = row.threads * one_thread.wall / separate.wall
    return f"{one_thread.wall / ours.wall:.2f} times one thread; separate runs {most:.2f}"
