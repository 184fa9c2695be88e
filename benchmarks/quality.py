"""A few words on how good an output is, from the independent reader measure.py."""

import json
import re
import subprocess
import sys
from pathlib import Path


def measured(measure_py: Path, arguments: str, folder: Path) -> str:
    command = [sys.executable, str(measure_py), *arguments.split()]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if run.returncode:
        return f"unreadable: {run.stderr.splitlines()[-1:]}"
    subject, report = arguments.split()[0], json.loads(run.stdout)
    if subject == "fit":
        return f"{report['nodes']:,} nodes, rms {report['rms_m']} m"
    if subject == "polygons":
        return f"{sum(report['km2'].values()):,.1f} km2"
    meshes = list(report.values()) if subject == "airports" else [report]
    counts = (name for name in ("triangles", "lights", "cracks", "flipped") if meshes and name in meshes[0])
    return ", ".join(f"{sum(mesh[name] for mesh in meshes):,} {name}" for name in counts)


def of_hmm(log: str) -> str:
    return "".join(f"{int(count):,} nodes" for count in re.findall(r"points = (\d+)", log))
