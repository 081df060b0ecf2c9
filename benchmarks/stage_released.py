"""What people wait for, through the command line, against the released version.

A round takes each side from files to a second training, on a server of its own. The large release starts
with yeast's annotations of 2017, so that it too has newer ones to load.
"""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import LARGE, YEASTS, Data, Measurement
from benchmarks.sides import RELEASED, Side, new_home, ours, released
from tests.helpers import new_release

DNA_BINDING = "GO:0003677"
SHORT_COMMANDS = {
    "show": ["show", "P04386"],
    "query": ["query", "regions", "-p", "protein=P04386"],
    "explain": ["explain", "P04386:20", DNA_BINDING],
}
SHORT_REPEATS = 5
TARGETS = {
    "train, first": 1.2,
    "train again": 2.5,
    "train after a newer GAF": 2.5,
    "train --term": 3,
    "load onto a trained release": 3,
    "demo": 1.5,
    **dict.fromkeys(SHORT_COMMANDS, 2),
}
DEMO = "the demo's simulated release"


def measure(data: Data) -> list[Measurement]:
    sides = [released(), ours()]
    for side in sides:
        _demo(side, data)  # compiles the kernels and fetches the server, as any first command would
    seconds = defaultdict(lambda: defaultdict(list))
    for turn in range(data.rounds):
        for release in [DEMO, *data.releases]:
            for side in sides[:: -1 if turn % 2 else 1]:
                found = [("demo", _demo(side, data))] if release == DEMO else _round(side, data, release)
                for work, taken in found:
                    seconds[work, release][side.name].append(taken)
    return [
        Measurement(
            work, release, RELEASED, *(statistics.median(taken[side.name]) for side in sides), TARGETS[work]
        )
        for (work, release), taken in seconds.items()
    ]


def _demo(side: Side, data: Data) -> float:
    with new_home(data.scratch) as home:
        return side.seconds(home, "demo", "--no-open")


def _round(side: Side, data: Data, release: str) -> Iterator[tuple[str, float]]:
    old, new = _files(side, data, release)
    with new_home(data.scratch) as home:
        side.seconds(home, "load", "old", *old)
        yield "train, first", side.seconds(home, "train")
        if release == YEASTS:  # on the large release, it would add a quarter of an hour to each round
            yield "train again", side.seconds(home, "train")
        yield "train --term", side.seconds(home, "train", "--term", DNA_BINDING)
        for name, arguments in SHORT_COMMANDS.items():
            yield from ((name, side.seconds(home, *arguments)) for _ in range(SHORT_REPEATS))
        yield "load onto a trained release", side.seconds(home, "load", "new", *new)
        yield "train after a newer GAF", side.seconds(home, "train")


def _files(side: Side, data: Data, release: str) -> tuple[list[Path], list[Path]]:
    files = data.files(release)
    if release != LARGE:
        return files, new_release(data.real)
    newer = data.real / "yeast" / "sgd_2026-01.gaf.gz"
    files[files.index(newer)] = newer.with_name("sgd_2017-09.gaf.gz")
    if side.name == RELEASED:  # it reads neither taxa nor binding sites
        files = [path for path in files if path.parent.name != "taxa" and "binding" not in path.name]
    return files, [newer]
