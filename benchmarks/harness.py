"""What the benchmark stages share: their data, the clock and the form of a result.

A stage is a module `stage_<name>.py` with `measure(data: Data) -> list[Measurement]`. It times our code and
its peer in the same run, and raises if their answers differ.
"""

import os
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.proteome import Proteome
from rsfp_loaders import read_release
from tests.helpers import old_release

YEASTS = "two yeasts"
LARGE = "large release"
SIMULATED_KIND = "simulated"
_LARGE_FILES = [
    *("human/*", "reference/*", "taxa/*", "yeast/sgd_2026*", "yeast/uniprot*", "pombe/pombase*"),
    *(
        f"{yeast}/{kind}*"
        for yeast in ("yeast", "pombe")
        for kind in ("proteins", "inter", "idmap", "binding")
    ),
    *(f"common/{name}*" for name in ("go_2024", "entry", "interpro2go_2026", "pfam2go")),
]


@dataclass(frozen=True)
class Measurement:
    stage: str
    data: str
    peer: str
    peer_seconds: float
    our_seconds: float
    target: float

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.our_seconds


@dataclass(frozen=True)
class Data:
    """`real` is the folder of real data, and `scratch` one to write in."""

    real: Path
    scratch: Path
    releases: Sequence[str] = (YEASTS, LARGE)
    rounds: int = 2
    """How often each side takes its turn at the slow work."""

    @classmethod
    def from_environment(cls, scratch: Path, **choices: Any) -> "Data":
        beside_checkout = Path(__file__).resolve().parents[2] / "shared" / "data"
        return cls(Path(os.environ.get("RSFP_TEST_DATA") or beside_checkout).resolve(), scratch, **choices)

    def files(self, release: str) -> list[Path]:
        if release == LARGE:
            return [path for pattern in _LARGE_FILES for path in sorted(self.real.glob(pattern))]
        return old_release(self.real)

    def arrays(self, release: str) -> tuple[Proteome, Knowledge]:
        """A release as a model reads it, with no database."""
        return _arrays(tuple(self.files(release)))


@cache
def _arrays(files: tuple[Path, ...]) -> tuple[Proteome, Knowledge]:
    release = read_release(list(files))
    proteome = Proteome.cut(release.proteins, release.features, release.matches)
    return proteome, Knowledge.from_release(release, proteome)


def timed(job: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median wall time of `job`, and its last result."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), result


def in_turn(peer: Callable[[], Any], ours: Callable[[], Any], rounds: int) -> list[tuple[float, Any]]:
    """`timed` for the peer and for us. They take turns, and turns at going first."""
    results: tuple[list[tuple[float, Any]], ...] = [], []
    for turn in range(rounds):
        for side in (turn % 2, 1 - turn % 2):
            results[side].append(timed((peer, ours)[side]))
    return [(statistics.median(seconds for seconds, _ in own), own[-1][1]) for own in results]
