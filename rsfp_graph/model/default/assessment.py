"""The default model's answer for some proteins and one aspect: whether each has a term, and then where."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import logit

from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.model.default.combiner import Combiner
from rsfp_graph.model.default.evidence import Pairs, support
from rsfp_graph.model.default.lines import Lines
from rsfp_graph.model.default.own import OwnFacts
from rsfp_graph.model.default.placement import Placement, place

THRESHOLD = 0.3
# Labels leave InterPro2GO's own rows out, so they understate a mapping that no other source repeats.
LEAST_IF_MAPPED = 0.35
# Few proteins have a structure, so labels understate a term that is known mostly from structures, too.
ODDS_IF_FROM_STRUCTURES = 3.0
# Partners, and ligands seen in structures, hold less between organisms than a combiner learns within one.
# These scale the odds of a new protein that has no scan, or is not of the combiner's one organism.
FOREIGN_PARTNER, FOREIGN_LIGAND = 1 / 3, 1 / 8
MOST_IF_UNSUPPORTED = 0.04
SHARE_IF_DEAD = 0.29
"""What is left of the chance once catalytic residues are lost: too little for a call."""
IF_SHOWN, IF_INFERRED = 1.0, 0.8
"""The least score of a protein's own annotation by experiment, and of any other or of its own site."""
CARRIED_OVER = "but its domains are carried over from a homologue, not found by a scan"


class Assessment:
    """Arrays run over `pairs`: all that evidence suggests, that is stated, or that was `asked` for.

    Only the terms in the mask `terms` are weighed. The matches of the proteins in the mask `unscanned` are
    carried over from their homologues.
    """

    def __init__(
        self,
        lines: Lines,
        combiner: Combiner,
        own: Knowledge,
        asked: sparse.csr_array,
        unscanned: np.ndarray,
        terms: np.ndarray,
    ) -> None:
        self.lines, self.combiner, self.terms = lines, combiner, lines.subjects.carriers.terms
        self.unscanned = unscanned
        self.own = OwnFacts(lines.subjects, own)
        pairs = Pairs(
            *sparse.csr_array(lines.suggested + self.own.curated + self.own.with_site + asked)
            .sorted_indices()
            .nonzero()
        )
        self.pairs = pairs.take(terms[pairs.term])
        self.losses = lines.sites.losses(self.pairs)
        dead = self.losses.is_not_null().to_numpy()

        evidence = lines.whether(self.pairs)
        groups, inherits = lines.groups(self.pairs), unscanned[self.pairs.row]
        weighed = combiner.chances(evidence, groups)
        weighed[inherits] = combiner.for_unscanned().chances(evidence.take(inherits), groups[inherits])
        odds = self._corrections()
        weighed = weighed * odds / (1 + weighed * (odds - 1))
        suggested = self.pairs.values_in(lines.suggested)
        weighed = np.where(suggested, weighed, weighed.clip(max=MOST_IF_UNSUPPORTED))
        mapped = np.maximum(weighed, LEAST_IF_MAPPED * evidence["mapped"])
        alive = np.where(dead, SHARE_IF_DEAD * mapped, mapped)
        sited = np.maximum(alive, IF_INFERRED * self.pairs.values_in(self.own.with_site))
        self.chance = np.maximum(sited, self._best_below(alive * suggested))
        """That the protein has the term, by all but its own annotations. No term outscores one above it."""
        self._steps = {
            "mapping": mapped,
            "lost catalytic residues": alive,
            "its own site": sited,
            "a narrower term": self.chance,
        }
        self._weighed = weighed

        inferred = np.where(dead, THRESHOLD, IF_INFERRED) * self.pairs.values_in(self.own.curated)
        stated = np.maximum(inferred, IF_SHOWN * self.pairs.values_in(self.own.shown))
        self.stated = np.maximum(stated, self._best_below(stated))
        """What its own annotations make sure of; 0 if it has none."""

    @cached_property
    def called(self) -> np.ndarray:
        return np.maximum(self.chance, self.stated) >= THRESHOLD

    def placed(self, chosen: np.ndarray, with_narrower: bool) -> Placement:
        """Where the chosen pairs sit. `with_narrower` says that all the called terms are among them."""
        called = self.called[chosen] & with_narrower
        return place(self.lines, self.combiner, self.own, self.pairs.take(chosen), called, self.unscanned)

    def reasons(self, chosen: np.ndarray, regions: np.ndarray) -> pl.DataFrame:
        """`evidence` names the lines that speak for each pair and its region; `reasons` says it in words."""
        pairs = self.pairs.take(chosen)
        said = {
            "annotation": self.own.reasons(pairs),
            **{line.name: line.reasons(pairs, regions) for line in self.lines.each},
        }
        own_site = pl.Series([None, "has a known site for it"]).gather(
            pairs.values_in(self.own.with_site).astype(int)
        )
        said["site"] = own_site.fill_null(said["site"])
        against = {"lost": self.losses.gather(chosen), "denied": self.own.narrower_denials(pairs)}
        on_domains = said["mapping"].is_not_null() | said["family"].is_not_null() | said["name"].is_not_null()
        against["carried"] = pl.Series([None, CARRIED_OVER]).gather(
            (on_domains.to_numpy() & self.unscanned[pairs.row]).astype(int)
        )
        named = [pl.when(pl.col(name).is_not_null()).then(pl.lit(name)) for name in said]
        return pl.DataFrame(said | against).select(
            evidence=pl.concat_list(named).list.drop_nulls(),
            reasons=pl.concat_list(pl.all()).list.drop_nulls(),
        )

    def log_odds(self, pair: int) -> tuple[dict[str, float], float]:
        """What each line and rule adds to one pair's log-odds, and the weight of its linear model's."""
        pairs = self.pairs.take(np.array([pair]))
        groups, added = self.lines.groups(pairs), {}
        combiner = self.combiner.for_unscanned() if self.unscanned[pairs.row[0]] else self.combiner
        for line in self.lines.each:
            inputs = line.whether(pairs)
            added[line.name] = float(
                combiner.weights(list(inputs), groups)[0] @ np.hstack(list(inputs.values()))
            )
        before = self._weighed[pair]
        for name, chances in self._steps.items():
            gain = logit(np.clip([before, chances[pair]], 1e-9, 1 - 1e-9)) @ [-1, 1]
            added[name], before = added.get(name, 0.0) + float(gain), chances[pair]
        return added, float(combiner.weights(["log_odds"], groups)[0, 0])

    def _corrections(self) -> np.ndarray:
        """Factors on each pair's odds, for what the judges cannot show."""
        subjects, organism, (row, term) = self.lines.subjects, self.combiner.organism, self.pairs
        other = subjects.proteome.proteins["taxon"].ne_missing(organism).to_numpy() & (organism is not None)
        foreign = ((self.unscanned | other) & (subjects.itself < 0))[row]
        # The weights for unscanned proteins were fitted with no structure among the truth.
        of_structures = subjects.carriers.structure_shares[term] * ~self.unscanned[row]
        abroad = FOREIGN_PARTNER ** self.terms.names_partner[term] * FOREIGN_LIGAND**of_structures
        return np.where(foreign, abroad, ODDS_IF_FROM_STRUCTURES**of_structures)

    def _best_below(self, values: np.ndarray) -> np.ndarray:
        shape = len(self.lines.subjects.itself), len(self.terms)
        return support(sparse.csr_array((values, self.pairs), shape), self.terms.above, self.pairs).best
