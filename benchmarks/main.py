"""Prints the CPU time, wall time, peak memory, output size and quality of each tool, as a Markdown table.

With a peer's programs it runs both sides and prints their ratio; osmium and GDAL are found on PATH. Without, it
compares with the peer's published times, which come from another machine. All rows take a long while, and TerraGear
needs minutes for some.

Example:
  scripts/bench --terragear ~/terragear/bin --hmm ~/hmm/hmm 'terrafit-*' 'fitter-*' elba
"""

import argparse
import shutil
import subprocess
import sys
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import table
from row import Peer, Row
from rows import ROWS
from runner import Result, RunError, Runner, Side

ROOT = Path(__file__).resolve().parent.parent


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(
        "scripts/bench", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    options.add_argument("rows", nargs="*", default=["*"], metavar="ROW", help="names or patterns (default: all)")
    options.add_argument("--list", action="store_true", help="print the names of the rows")
    options.add_argument(
        "--terragear", "--peer", type=existing, metavar="DIR", help="the folder of TerraGear's programs"
    )
    options.add_argument("--hmm", type=existing, metavar="FILE", help="the program hmm")
    options.add_argument("--release", type=existing, metavar="DIR", help="the programs of an earlier release")
    options.add_argument("--bin", type=existing, metavar="DIR", help="our programs (default: make a release build)")
    shared_help = "the folder with cases/, data/ and tools/ (default: ../shared)"
    options.add_argument("--shared", type=Path, default=ROOT.parent / "shared", metavar="DIR", help=shared_help)
    options.add_argument(
        "--limit", type=float, default=1200, metavar="S", help="stop a run after S seconds (default: 1200)"
    )
    options.add_argument("--no-quality", action="store_true", help="skip measure.py, which is slow on large outputs")
    return options


def selected(patterns: list[str]) -> list[Row]:
    """The rows that match, and those that they scale from."""
    for pattern in patterns:
        if not any(fnmatchcase(row.name, pattern) for row in ROWS):
            parser().error(f"no row matches {pattern}; --list names them")
    rows = [row for row in ROWS if any(fnmatchcase(row.name, pattern) for pattern in patterns)]
    return [row for row in ROWS if row in rows or any(other.baseline == row.name for other in rows)]


def folder_of(program: str) -> Path | None:
    found = shutil.which(program)
    return Path(found).parent if found else None


def release_build() -> Path:
    subprocess.run(["cargo", "build", "--release", "--target-dir", "target"], cwd=ROOT, check=True)
    return ROOT / "target/release"


def measured(runner: Runner, sides: dict[str, Side]) -> dict[str, Result]:
    """The results of the sides that finished. The others are reported."""
    results = {}
    for (name, side), outcome in zip(sides.items(), runner.measure(list(sides.values()))):
        if isinstance(outcome, RunError):
            print(table.line(side.row.name, name, *[""] * 4, str(outcome)), flush=True)
        else:
            results[name] = outcome
    return results


def beside_peer(runner: Runner, row: Row, peers: dict[Peer, Path], baseline: Result | None) -> Result | None:
    name = row.peer.value if row.peer else ""
    sides = {name: Side(row, peers[row.peer], row.peer)} if row.peer in peers else {}
    results = measured(runner, sides | {"ours": Side(row, runner.ours)})
    if theirs := results.get(name):
        print(table.result_line(row.name, name, theirs), flush=True)
    if ours := results.get("ours"):
        print(table.result_line(row.name, "ours", ours, table.ratio(row, ours, theirs, baseline), row.target), flush=True)
    return ours


def beside_one_thread(runner: Runner, row: Row) -> Result | None:
    """Separate runs at once share nothing, so they show the most that the machine's cores and disk can give."""
    alone = replace(row, threads=1)
    sides = {
        "1 thread": Side(alone, runner.ours),
        "ours": Side(row, runner.ours),
        "separate": Side(alone, runner.ours, copies=row.threads),
    }
    results = measured(runner, sides)
    if len(results) < len(sides):
        return None
    one, ours, separate = results.values()
    print(table.result_line(row.name, "1 thread", one))
    print(table.result_line(row.name, "ours", ours, table.gain(row, one, ours, separate), row.target), flush=True)
    return ours


def run_all(runner: Runner, rows: list[Row], peers: dict[Peer, Path]) -> bool:
    """Says whether our side finished every row."""
    results: dict[str, Result] = {}
    print(table.header(), flush=True)
    for row in rows:
        baseline = results.get(row.baseline)
        if ours := beside_one_thread(runner, row) if row.threads > 1 else beside_peer(runner, row, peers, baseline):
            results[row.name] = ours
    for peer in Peer:
        if peer not in peers and any(row.peer is peer and row.published for row in rows):
            print(
                f"\n{peer.value} was not run. Its published times come from another machine, so those ratios are rough."
            )
    return len(results) == len(rows)


def main() -> int:
    arguments = parser().parse_args()
    rows = selected(arguments.rows)
    if arguments.list:
        print("\n".join(row.name for row in rows))
        return 0
    if not (arguments.shared / "cases").is_dir():
        parser().error(f"{arguments.shared} holds no cases; name the folder of test data with --shared")
    folders = {
        Peer.TERRAGEAR: arguments.terragear,
        Peer.HMM: arguments.hmm and arguments.hmm.parent,
        Peer.OSMIUM: folder_of("osmium"),
        Peer.GDAL: folder_of("gdal_sieve.py"),
        Peer.RELEASE: arguments.release,
    }
    runner = Runner(
        arguments.bin or release_build(), arguments.shared.resolve(), arguments.limit, not arguments.no_quality
    )
    return 0 if run_all(runner, rows, {peer: folder for peer, folder in folders.items() if folder}) else 1


if __name__ == "__main__":
    sys.exit(main())
