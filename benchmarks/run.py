"""Times each stage beside its peer: python benchmarks/run.py [--quick] [--json] [--stage NAME]..."""

import argparse
import importlib
import json
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.harness import LARGE, YEASTS, Data
from rsfp_graph.cli.output import print_rows

STAGES = sorted(path.stem.removeprefix("stage_") for path in Path(__file__).parent.glob("stage_*.py"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time each stage beside its peer.")
    parser.add_argument("--quick", action="store_true", help="only the two yeasts")
    parser.add_argument("--large", action="store_true", help="only the large release")
    parser.add_argument("--rounds", type=int, default=Data.rounds, help="turns that each side takes")
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    parser.add_argument("--stage", action="append", choices=STAGES, help="run only this stage")
    options = parser.parse_args()

    rows, releases = [], [YEASTS] if options.quick else [LARGE] if options.large else [YEASTS, LARGE]
    with tempfile.TemporaryDirectory(prefix="rsfp-benchmark-") as scratch, redirect_stdout(sys.stderr):
        data = Data.from_environment(Path(scratch), releases=releases, rounds=options.rounds)
        if not (data.real / "yeast").is_dir():
            parser.error("set RSFP_TEST_DATA to the folder of real data")
        for stage in options.stage or STAGES:
            for result in importlib.import_module(f"benchmarks.stage_{stage}").measure(data):
                print(f"{result.stage}, {result.data}: {result.ratio:.2f}")
                rows.append(
                    {"stage": result.stage, "data": result.data, "ratio": result.ratio} | vars(result)
                )
    if options.json:
        print(json.dumps(rows, indent=2))
    else:
        print_rows(rows)


if __name__ == "__main__":
    main()
