"""Runs a row for one side, and takes its times."""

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
from dataclasses import dataclass, replace
from pathlib import Path

import quality
from row import Peer, Row

MOST_RUNS, ENOUGH_SECONDS = 7, 3.0


class RunError(Exception):
    """A script failed or ran out of time."""


@dataclass(frozen=True)
class Result:
    cpu: float  # seconds, user and system, of the script and all that it starts
    wall: float
    peak_kb: int  # of its largest process
    output_bytes: int = 0
    quality: str = ""


@dataclass(frozen=True)
class Runner:
    ours: Path
    shared: Path
    limit: float  # seconds for one script
    judges_quality: bool

    def measure(self, row: Row, programs: Path, peer: Peer | None) -> Result:
        """The medians of several runs, or of one if that is long."""
        script = (peer and row.peer_script) or row.script
        with tempfile.TemporaryDirectory(prefix="bench") as scratch:
            start, folder = Path(scratch, "start"), Path(scratch, "run")
            start.mkdir()
            self.run(row.setup or ":", row, programs, start)
            runs: list[Result] = []
            while len(runs) < MOST_RUNS and sum(run.wall for run in runs) < ENOUGH_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
                shutil.copytree(start, folder, symlinks=True)
                runs.append(
                    self.run(f"for ((call = 0; call < {row.calls}; call++)); do {script}; done", row, programs, folder)
                )
            result = Result(
                cpu=statistics.median(run.cpu for run in runs) / row.calls,
                wall=statistics.median(run.wall for run in runs) / row.calls,
                peak_kb=max(run.peak_kb for run in runs),
                output_bytes=sum(path.stat().st_size for path in folder.glob(row.output)) if row.output else 0,
            )
            return replace(result, quality=self.judge(row, peer, folder))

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
        }
