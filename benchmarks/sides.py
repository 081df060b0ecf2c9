"""Our command line and the released one, each as a user would run it."""

import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rsfp_graph.graph.server.local import LocalServer
from rsfp_graph.support.files import cache_folder

RELEASED = "4c01605"


@dataclass(frozen=True)
class Side:
    name: str
    python: Path

    def seconds(self, home: Path, *arguments: str | Path) -> float:
        """The wall time of one command, start-up included."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
        started = time.perf_counter()
        # Not from the checkout's folder, whose package either Python would import.
        finished = subprocess.run(
            [self.python, "-m", "rsfp_graph", *arguments],
            cwd=home,
            env=environment | {"RSFP_HOME": str(home)},
            capture_output=True,
            text=True,
        )
        if finished.returncode:
            raise RuntimeError(f"{self.name}: rsfp {arguments[0]} failed: {finished.stderr}")
        seconds = time.perf_counter() - started
        print(f"{self.name}: {' '.join(map(str, arguments[:2]))}: {seconds:.2f} s\n{finished.stderr}", end="")
        return seconds


def ours() -> Side:
    return Side("ours", Path(sys.executable))


def released() -> Side:
    """Installed once, from this repository's history, into an environment of its own."""
    folder = cache_folder() / f"released-{RELEASED}"
    if not (folder / "run").exists():
        archive = ["git", "archive", RELEASED]
        with (
            subprocess.Popen(archive, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE) as git,
            tarfile.open(fileobj=git.stdout, mode="r|") as files,
        ):
            files.extractall(folder, filter="data")
    subprocess.run([sys.executable, folder / "run", "rsfp", "--version"], stdout=sys.stderr, check=True)
    return Side(RELEASED, folder / ".venv" / "bin" / "python")


@contextmanager
def new_home(scratch: Path) -> Iterator[Path]:
    """Each side gets a new server for each round, so that neither meets a warmer one."""
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        try:
            yield Path(name)
        finally:
            for home in (Path(name), Path(name) / "demo"):
                LocalServer(home).stop()
