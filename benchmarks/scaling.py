"""Time and peak memory from files to predictions, on simulated releases of growing size.

python benchmarks/scaling.py [--json] [--load-only] PROTEINS...

Each command runs as a user would run it: a process of its own, on a new private server.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rsfp_graph.cli.output import print_rows

_SIMULATE = """
import sys
from pathlib import Path
from rsfp_graph.simulate.release import simulate
print(*simulate(Path(sys.argv[1]), int(sys.argv[2])).old, sep="\\n")
"""


def run(home: Path, *arguments: str) -> tuple[float, float]:
    """Wall seconds, and peak gigabytes of the largest process apart from the server."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "rsfp_graph", *arguments]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    process = subprocess.Popen(command, env=environment | {"RSFP_HOME": str(home)}, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"rsfp {arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 2**20


def measure(proteins: int, folder: Path, load_only: bool) -> list[dict[str, object]]:
    simulation = [sys.executable, "-c", _SIMULATE, str(folder / "release"), str(proteins)]
    files = subprocess.check_output(simulation, text=True).splitlines()
    commands = [("db", "start"), ("load", "simulated", *files), *([] if load_only else [("train",)])]
    try:
        results = [(command[0], *run(folder / "home", *command)) for command in commands]
    finally:
        run(folder / "home", "db", "stop")
    return [{"proteins": proteins, "command": name, "seconds": s, "peak_gb": gb} for name, s, gb in results]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time loading and training on simulated releases.")
    parser.add_argument("proteins", type=int, nargs="+")
    parser.add_argument("--load-only", action="store_true")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--keep", type=Path, help="leave the releases and databases in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="rsfp-scaling-") as scratch:
        root = options.keep or Path(scratch)
        rows = [
            row for size in options.proteins for row in measure(size, root / str(size), options.load_only)
        ]
    print(json.dumps(rows, indent=2)) if options.json else print_rows(rows)


if __name__ == "__main__":
    main()
