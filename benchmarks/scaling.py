"""Time and peak memory from files to predictions, as the proteins or the terms grow in number.

Each command runs as a user would run it: a process of its own, on a new private server.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.harness import LARGE, SIMULATED_KIND, YEASTS, Data
from benchmarks.scaling_curves import draw_curves
from rsfp_graph.cli.output import print_rows
from rsfp_graph.graph.server.local import LocalServer
from rsfp_graph.graph.store import connect
from rsfp_graph.simulate.release import simulate

# Ever more terms of the two yeasts.
TERM_CHOICES = {"few": ["--min-positives", "300"], "function": [], "all": ["--aspect", "all"]}

_SIZE = """RETURN COUNT { (:Protein) } AS proteins, COUNT { (:Region) } AS regions,
                  COUNT { (:Model) } AS terms, COUNT { ()-[:PREDICTED]->() } AS predictions"""


def run(home: Path, command: str, *arguments: str | Path) -> dict[str, float]:
    """Wall seconds, and the peak gigabytes of Python and of Java (the server or its importer)."""
    started, peaks = time.perf_counter(), Counter[str]()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    words = [sys.executable, "-m", "rsfp_graph", command, *arguments]
    process = psutil.Popen(words, env=environment | {"RSFP_HOME": str(home)}, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            server = LocalServer(home).running()
            java = [psutil.Process(server.pid)] if server else process.children()
            peaks |= {"python": process.memory_info().rss, "java": sum(one.memory_info().rss for one in java)}
        time.sleep(0.1)
    if process.returncode:
        raise RuntimeError(f"rsfp {command} failed")
    gigabytes = {f"{command}_{name}_gb": round(peaks[name] / 2**30, 2) for name in ("python", "java")}
    return {f"{command}_seconds": round(time.perf_counter() - started, 1), **gigabytes}


def measure(folder: Path, kind: str, files: Callable[[], list[Path]], options: Sequence[str] = ()) -> Any:
    """One row of the table. A folder that already holds one is not measured again."""
    home, result = folder / "home", folder / "result.json"
    if not result.exists():
        with ProcessPoolExecutor(1) as apart:  # a simulation's memory goes with its process
            paths = apart.submit(files).result()
        try:
            if home.exists():
                raise RuntimeError(f"{home} is left from a run that did not finish; delete it.")
            row = {"release": kind, "start_seconds": run(home, "db", "start")["db_seconds"]}
            row |= run(home, "load", "first", *paths) | run(home, "train", *options)
            with connect(home) as graph:
                result.write_text(json.dumps(graph.rows(_SIZE)[0] | row))
        finally:
            LocalServer(home).stop()
    return json.loads(result.read_text())


def simulated_files(folder: Path, proteins: int) -> list[Path]:
    return simulate(folder / f"simulated-{proteins}", proteins).old


def main() -> None:
    parser = argparse.ArgumentParser(description="Time loading and training on releases of growing size.")
    parser.add_argument("proteins", type=int, nargs="*", help="the sizes of simulated releases")
    parser.add_argument("--terms", action="store_true", help="also train ever more terms of the two yeasts")
    parser.add_argument("--real", action="append", default=[], choices=[YEASTS, LARGE], help="a real release")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--figure", type=Path, help="draw the curves in this SVG file")
    parser.add_argument("--keep", type=Path, help="keep databases and results in this folder, and resume")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="rsfp-scaling-") as scratch:
        root = options.keep or Path(scratch)
        rows = [
            measure(root / str(size), SIMULATED_KIND, partial(simulated_files, root, size))
            for size in options.proteins
        ]
        files = Data.from_environment(root).files
        rows += [measure(root / name.replace(" ", "-"), name, partial(files, name)) for name in options.real]
        for name, choice in TERM_CHOICES.items() if options.terms else ():
            rows.append(measure(root / f"yeasts-{name}", YEASTS, partial(files, YEASTS), choice))
    if options.figure:
        options.figure.write_bytes(draw_curves(rows))
    print(json.dumps(rows, indent=2)) if options.json else print_rows(rows)


if __name__ == "__main__":
    main()
