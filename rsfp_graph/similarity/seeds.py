"""Ungapped segments that some queries share with the targets, which are read once and never indexed.

A seed is the first bits of the prefix codes of the residue classes under a spaced shape. Rare
classes have long codes, so a seed of rare residues is short, and all seeds are about equally likely.
"""

import numpy as np
from numpy.typing import NDArray

from rsfp_graph.biology.residues import AMINO_ACIDS, CLASS_OF, UNKNOWN
from rsfp_graph.similarity.substitution import BLOSUM, SPACER
from rsfp_graph.similarity.vectors import (
    BURST,
    WINDOW,
    copy_tagged,
    differing_bits,
    inner_kernel,
    kernel,
    prefetch,
)

SHAPES = ("1110110111101", "11010110010101101", "111001010001101101", "1100110001011010101")
LEAST_BITS, MOST_BITS = 18, 23  # of a seed; a shape gives about three for each of its residues
# In the order of CLASSES; unknown residues go with the rarest class.
PREFIX_CODES = ("00", "111111", "1100", "1101", "100", "11110", "1110", "01", "101", "111110", "111111")
# Eight ways to halve the amino acids, found by annealing so that similar ones differ in few of them.
TRAITS = "CDFHMNPSTWY FIKLMPRTVWY ACDILMPV DEIKLMNQSTV ACFHILMQSTVWY ADEKPQRST ACGKLMNRST CDEFHKLMQRWY"
MOST_DIFFERING = 148  # traits of a window
LEAST_SEGMENT = 42  # in BLOSUM62's units
DROP = 16  # an ungapped extension ends this far below its best score
SPACING = WINDOW  # spacers around each sequence, so that no window reaches a neighbour

_PLACES = np.array([[place for place, used in enumerate(shape) if used == "1"] for shape in SHAPES])
# A code fills the top of a word, and its length the lowest three bits.
_WORDS = np.array(
    [int(PREFIX_CODES[k].ljust(32, "0"), 2) | len(PREFIX_CODES[k]) for k in [*CLASS_OF, -1]], np.uint32
)
_TRAITS = np.array(
    [sum((letter in trait) << bit for bit, trait in enumerate(TRAITS.split())) for letter in AMINO_ACIDS]
    + [0, 0],
    np.uint8,
)
_SPAN = max(map(len, SHAPES))
_BEHIND = 18  # residues of a window before its seed
_STRETCH, _WAITING = 256, 2048  # target positions and seed matches handled at a time, to stay in the cache
_AHEAD = 24  # how many steps before its use a load is started
_LOW = 0xFFFFFFFF


@kernel
def spaced(codes: NDArray, offsets: NDArray) -> tuple[NDArray, NDArray]:
    """The sequences with spacers around them, and where each now starts."""
    starts = offsets + SPACING * np.arange(1, len(offsets) + 1)
    apart = np.full(starts[-1], SPACER, np.uint8)
    for row in range(len(offsets) - 1):
        for place in range(offsets[row + 1] - offsets[row]):
            apart[starts[row] + place] = codes[offsets[row] + place]
    return apart, starts


@kernel
def find_segments(queries: NDArray, targets: NDArray, target_starts: NDArray, bits: int) -> NDArray:
    """Rows of: place in the spaced queries, target, place in that target, length. In order of target."""
    bounds, places = _index(queries, bits)
    traits = _TRAITS[queries]
    # Unknown residues and spacers differ in every trait from those of a target.
    traits[queries >= UNKNOWN] = 255
    longest = np.diff(target_starts).max()
    reached = np.zeros(len(queries) + longest, np.int64)  # how far into the targets each diagonal is done
    matches = np.empty(_WAITING + np.diff(bounds).max() + BURST + _AHEAD, np.int64)
    words, target_traits = np.empty(_STRETCH + WINDOW, np.uint32), np.empty(longest + SPACING, np.uint8)
    seeds = np.empty((len(_PLACES), _STRETCH), np.uint32)
    spans = np.empty((len(_PLACES) * _STRETCH, 3), np.uint32)
    segments, found = np.empty((4 * len(matches), 4), np.int32), 0
    for target in range(len(target_starts) - 1):
        origin = target_starts[target]
        length = target_starts[target + 1] - origin - SPACING
        for place, code in enumerate(targets[origin - _BEHIND : origin + length + WINDOW - _BEHIND]):
            target_traits[place] = _TRAITS[code]
        for start in range(0, length, _STRETCH):
            count = min(_STRETCH, length - start)
            _fill_seeds(targets[origin + start :], count, bits, words, seeds)
            filled, span = _look_up(seeds, count, start, bounds, spans), 0
            while span < filled:
                span, waiting = _list_matches(spans, span, filled, places, matches)
                if found + waiting > len(segments):
                    segments = np.concatenate((segments, np.empty_like(segments)))
                alike = matches[: _screen(matches, waiting, traits, target_traits)]
                for match in alike:
                    prefetch(reached, (match & _LOW) - (match >> 32) + longest)
                    prefetch(queries, match & _LOW)
                for match in alike:
                    here, there = match & _LOW, match >> 32
                    diagonal = np.uint64(here - there + longest)
                    if reached[diagonal] > origin + there:
                        continue
                    gain, ahead = _ungapped(queries, here, targets, origin + there, 1)
                    score, behind = _ungapped(queries, here - 1, targets, origin + there - 1, -1)
                    reached[diagonal] = origin + there + ahead
                    if score + gain >= LEAST_SEGMENT:
                        segments[found, 0], segments[found, 1] = here - behind, target
                        segments[found, 2], segments[found, 3] = there - behind, behind + ahead
                        found += 1
    return segments[:found]


@inner_kernel
def _fill_seeds(codes: NDArray, count: int, bits: int, words: NDArray, seeds: NDArray) -> None:
    for place in range(count + _SPAN):
        words[place] = _WORDS[codes[place]]
    for shape in range(len(_PLACES)):
        row = seeds[shape]
        row[:count] = 0
        for step in range(_PLACES.shape[1] - 1, -1, -1):
            ahead = words[_PLACES[shape, step] :]
            for place in range(count):
                row[place] = ahead[place] | row[place] >> (ahead[place] & np.uint32(7))
        for place in range(count):
            row[place] = row[place] >> (32 - bits & 31) | shape << bits


@kernel
def _index(queries: NDArray, bits: int) -> tuple[NDArray, NDArray]:
    """Seed s lies at places[bounds[s] : bounds[s + 1]] of the queries."""
    count = len(queries) - SPACING
    seeds = np.empty((len(_PLACES), count), np.uint32)
    _fill_seeds(queries, count, bits, np.empty(len(queries), np.uint32), seeds)
    usable = np.flatnonzero((queries[:count] < UNKNOWN) & (queries[6 : count + 6] < UNKNOWN))
    bounds = np.zeros((len(_PLACES) << bits) + 2, np.uint32)
    for row in seeds:
        for place in usable:
            bounds[row[place] + 2] += 1
    for seed in range(1, len(bounds)):
        bounds[seed] += bounds[seed - 1]
    places = np.zeros(bounds[-1] + BURST, np.uint32)
    for row in seeds:
        for place in usable:
            places[bounds[row[place] + 1]] = place
            bounds[row[place] + 1] += 1
    return bounds, places


# The next three loops are apart so that the processor can wait for many of their loads at once.


@inner_kernel
def _look_up(seeds: NDArray, count: int, start: int, bounds: NDArray, spans: NDArray) -> int:
    """List the bounds and the target position of each seed that the queries have too."""
    filled = np.uint64(0)
    for place in range(count):
        for shape in range(len(_PLACES)):
            low, high = bounds[seeds[shape, place]], bounds[seeds[shape, place] + np.uint32(1)]
            spans[filled, 0], spans[filled, 1], spans[filled, 2] = low, high, start + place
            filled += np.uint64(high > low)
    return int(np.int64(filled))


@inner_kernel
def _list_matches(
    spans: NDArray, span: int, filled: int, places: NDArray, matches: NDArray
) -> tuple[int, int]:
    """Write matches, the target's position in the high half and the query's in the low, until enough wait."""
    waiting = 0
    while span < filled and waiting < _WAITING:
        soon = min(span + _AHEAD, filled - 1)
        prefetch(places, spans[soon, 0])
        prefetch(places, spans[soon, 0] + BURST - 1)
        low, high, tag = spans[span, 0], spans[span, 1], np.int64(spans[span, 2]) << 32
        count = int(np.int64(high - low))
        copy_tagged(places, low, tag, matches, waiting)
        for more in range(BURST, count, BURST):
            copy_tagged(places, low + more, tag, matches, waiting + more)
        span, waiting = span + 1, waiting + count
    return span, waiting


@inner_kernel
def _screen(matches: NDArray, waiting: int, traits: NDArray, target_traits: NDArray) -> int:
    """Move the matches whose windows are alike to the front, and count them."""
    kept = 0
    for place in range(waiting):
        prefetch(traits, matches[place + _AHEAD] & _LOW)
        match = matches[place]
        if differing_bits(traits, (match & _LOW) - _BEHIND, target_traits, match >> 32) <= MOST_DIFFERING:
            matches[kept] = match
            kept += 1
    return kept


@inner_kernel
def _ungapped(queries: NDArray, here: int, targets: NDArray, there: int, step: int) -> tuple[int, int]:
    """The best score from these places on in one direction, and the residues that it takes."""
    score = best = length = taken = 0
    while score > best - DROP:
        score += BLOSUM[queries[np.uint64(here + step * taken)], targets[np.uint64(there + step * taken)]]
        taken += 1
        length = taken if score > best else length
        best = max(best, score)
    return best, length
