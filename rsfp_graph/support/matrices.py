"""Operations on sparse matrices that features, similarity and the model share."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np
from scipy import sparse


def scramble(numbers: np.ndarray) -> np.ndarray:
    """Hash 64-bit integers (the SplitMix64 finaliser), the same on every machine and library version."""
    mixed = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


def text_hashes(texts: Iterable[str], seed: int) -> np.ndarray:
    """A random but repeatable number for each text."""
    checksums = np.fromiter(map(crc32, map(str.encode, texts)), np.uint64)
    return scramble(checksums ^ scramble(np.array([seed])))


def distinct_rows(matrix: sparse.csr_array | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each set of equal float32 rows, in order, and the set that each row is in."""
    digests = np.concatenate(
        [
            _row_digests(sparse.csr_array(matrix[start : start + 20_000]))
            for start in range(0, matrix.shape[0], 20_000)
        ]
        or [np.empty(0, np.uint64)]
    )
    _, firsts, sets = np.unique(digests, return_index=True, return_inverse=True)
    return np.sort(firsts), np.argsort(np.argsort(firsts))[sets]


def _row_digests(matrix: sparse.csr_array) -> np.ndarray:
    """64 bits a row: among three million rows, two different ones collide once in four million times."""
    entries = matrix.indices.astype(np.uint64) << np.uint64(32) | matrix.data.astype(np.float32).view(
        np.uint32
    )
    running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(scramble(entries))])
    return np.diff(running[matrix.indptr])


def indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A float32 matrix that counts how often each (row, column) is listed."""
    index = np.int32 if max(*shape, len(rows)) < 2**31 else np.int64
    return sparse.csr_array(
        (np.ones(len(rows), np.float32), (rows.astype(index), columns.astype(index))), shape
    )


def neighbours_together(first: np.ndarray, second: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have an edge, in an order that keeps neighbours close, and each row's place in it."""
    linked = sparse.csr_array((np.ones(len(first), bool), (first, second)), (size, size))
    linked += linked.T
    order = sparse.csgraph.reverse_cuthill_mckee(linked, symmetric_mode=True)
    members = order[np.diff(linked.indptr)[order] > 0]
    place = np.zeros(size, np.int32)
    place[members] = np.arange(len(members))
    return members, place


def owners(offsets: np.ndarray) -> np.ndarray:
    """For groups that own offsets[k]:offsets[k + 1], the group of each item."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def spans(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranges start, start + 1, … of these lengths joined together, and the offset of each."""
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1]), offsets
