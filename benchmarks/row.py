"""What a row of the benchmark says."""

from dataclasses import dataclass
from enum import Enum


class Peer(Enum):
    TERRAGEAR = "TerraGear"
    HMM = "hmm"
    OSMIUM = "osmium"
    GDAL = "GDAL"
    RELEASE = "release"  # an earlier release of these programs


@dataclass(frozen=True)
class Row:
    """Scripts are bash. They run in a fresh folder with one side's programs first on PATH, and can use
    $DATA, $CASES, $EXAMPLES, $THREADS, $OURS (the folder of our programs) and `make_input` (see inputs.py)."""

    name: str
    script: str
    setup: str = ""  # runs once and is not timed; each timed run starts from a copy of its folder
    output: str = ""  # a glob of the files whose size counts
    quality: str = ""  # the arguments of measure.py
    threads: int = 1
    calls: int = 1  # the script runs this many times in a row, and the times are for one
    peer: Peer | None = None
    peer_script: str = ""  # if it differs from `script`
    published: float | None = None  # the peer's CPU seconds on a two-core x86-64 machine
    baseline: str = ""  # another row of ours that this one scales from
    target: str = ""
