"""Makes a simulated successor of any release, by thinning the rows of some of its proteins."""

import gzip
import tempfile
import zlib
from pathlib import Path


def with_changed_proteins(files: list[Path], scratch: Path, share: float) -> list[Path]:
    """The same files, but `share` of the proteins lose every other match and annotation."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    following = []
    for number, path in enumerate(files):
        if "interproscan" not in path.name and ".gaf" not in path.name:
            following.append(path)
            continue
        opener = gzip.open if path.suffix == ".gz" else open
        id_column = 1 if ".gaf" in path.name else 0
        following.append(folder / f"{number}-{path.name}")
        with opener(path, "rb") as lines, opener(following[-1], "wb") as thinned:
            thinned.writelines(
                line
                for row, line in enumerate(lines)
                if row % 2 or line[:1] in b"!#" or zlib.crc32(line.split(b"\t")[id_column]) >= share * 2**32
            )
    return following
