"""Runs the sides of a row by turns, and takes their times."""

import os
import shlex
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

import quality
from row import Peer, Row

# A side is run until it has had this many runs or this much CPU time.
MOST_RUNS, ENOUGH_SECONDS = 21, 20.0


class RunError(Exception):
    """A script failed or ran out of time."""


@dataclass(frozen=True)
class Result:
    cpu: float  # seconds, user and system, of the script and all that it starts
    wall: float
    peak_kb: int  # of its largest process
    output_bytes: int = 0
    quality: str = ""


@dataclass
class Side:
    """One row with one set of programs, and its runs so far."""

    row: Row
    programs: Path
    peer: Peer | None = None
    copies: int = 1  # this many run at once, each in a folder of its own
    runs: list[Result] = field(default_factory=list)
    error: RunError | None = None

    def wants_more(self) -> bool:
        return not self.error and len(self.runs) < MOST_RUNS and sum(run.cpu for run in self.runs) < ENOUGH_SECONDS


@dataclass(frozen=True)
class Runner:
    ours: Path
    shared: Path
    limit: float  # seconds for one script
    judges_quality: bool

    def measure(self, sides: list[Side]) -> list[Result | RunError]:
        """The medians of each side. The sides take turns, so that a machine that drifts slows them all alike."""
        with tempfile.TemporaryDirectory(prefix="bench") as scratch:
            homes = [Path(scratch, str(number)) for number in range(len(sides))]
            while any(side.wants_more() for side in sides):
                for side, home in zip(sides, homes):
                    try:
                        if side.wants_more():
                            side.runs.append(self.take_turn(side, home))
                    except RunError as error:
                        side.error = error
            return [side.error or self.summarise(side, home) for side, home in zip(sides, homes)]

    def take_turn(self, side: Side, home: Path) -> Result:
        row, start, folder = side.row, home / "start", home / f"run{len(side.runs)}"
        if not side.runs:
            start.mkdir(parents=True)
            self.run(row.setup or ":", row, side.programs, start)
        script = f"for ((call = 0; call < {row.calls}; call++)); do {(side.peer and row.peer_script) or row.script}; done"
        if side.copies == 1:
            shutil.copytree(start, folder, symlinks=True)
        else:
            for copy in range(side.copies):
                shutil.copytree(start, folder / str(copy), symlinks=True)
            script = f'for copy in *; do (cd "$copy"; {script}) & ids+=($!); done; for id in "${{ids[@]}}"; do wait "$id"; done'
        # Earlier runs are kept to the end: the disk is slow for a while after files are deleted.
        return self.run(script, row, side.programs, folder)

    def summarise(self, side: Side, home: Path) -> Result:
        row, runs, folder = side.row, side.runs, home / "run0"
        result = Result(
            cpu=statistics.median(run.cpu for run in runs) / row.calls,
            wall=statistics.median(run.wall for run in runs) / row.calls,
            peak_kb=max(run.peak_kb for run in runs),
            output_bytes=sum(path.stat().st_size for path in folder.glob(row.output)) if row.output else 0,
        )
        return replace(result, quality=self.judge(row, side.peer, folder))

    def judge(self, row: Row, peer: Peer | None, folder: Path) -> str:
        if peer is Peer.HMM:
            return quality.of_hmm(folder.with_suffix(".log").read_text())
        if row.quality and self.judges_quality:
            return quality.measured(self.shared / "tools/measure.py", row.quality, folder)
        return ""

    def run(self, script: str, row: Row, programs: Path, folder: Path) -> Result:
        log, peak = folder.with_suffix(".log"), folder.with_suffix(".peak")
        maker = shlex.join([sys.executable, str(Path(__file__).with_name("inputs.py"))])
        # A child of Python starts out with Python's peak memory, so GNU time goes between them.
        command = [
            "/usr/bin/time",
            "-f",
            "%M",
            "-o",
            str(peak),
            "bash",
            "-ec",
            f'make_input() {{ {maker} "$@"; }}; {script}',
        ]
        with log.open("w") as output:
            started = time.perf_counter()
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=self.environment(row, programs),
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            timer = threading.Timer(self.limit, os.killpg, (process.pid, signal.SIGKILL))
            timer.start()
            try:
                _, process.returncode, usage = os.wait4(process.pid, 0)
            except KeyboardInterrupt:
                os.killpg(process.pid, signal.SIGKILL)
                raise
            finally:
                timer.cancel()
        wall = time.perf_counter() - started
        if wall >= self.limit:
            raise RunError(f"stopped after {self.limit:.0f} s")
        if process.returncode:
            raise RunError(f"failed: {' '.join(log.read_text(errors='replace').split())[-200:]}")
        return Result(usage.ru_utime + usage.ru_stime, wall, int(peak.read_text()))

    def environment(self, row: Row, programs: Path) -> dict[str, str]:
        return os.environ | {
            "PATH": os.pathsep.join([str(programs), os.environ["PATH"]]),
            "OURS": str(self.ours),
            "DATA": str(self.shared / "data"),
            "CASES": str(self.shared / "cases"),
            "EXAMPLES": str(Path(__file__).resolve().parent.parent / "examples"),
            "THREADS": str(row.threads),
            # TerraGear uses one thread unless it is told otherwise. This makes ours do the same.
            "RAYON_NUM_THREADS": str(row.threads),
            "OSMIUM_POOL_THREADS": str(row.threads),
        }
