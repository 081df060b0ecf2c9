"""Plans the annotations of a load: what is added, and what becomes history."""

from dataclasses import dataclass

import polars as pl

from rsfp_graph.biology.regions import regions_of_stretches
from rsfp_graph.graph.bulk import ChangedEdges, DeletedEdges, NewEdges, Write, read_table
from rsfp_graph.graph.load.history import corrections, dated, not_among, read_successors, read_wordings
from rsfp_graph.graph.load.plan import LoadPlan, checksums, differing, within, without
from rsfp_graph.graph.load.proteins import ORGANISM, Proteins
from rsfp_graph.graph.load.releases import release_names
from rsfp_graph.graph.load.vocabulary import Renaming, one_statement_each
from rsfp_graph.graph.read.release import read_region_bounds
from rsfp_graph.graph.store import Graph
from rsfp_loaders.tables import ANNOTATIONS, Release

# A new date, or another id for the same term, changes an edge in place. Any other change is a new wording.
IDENTITY = [name for name in ANNOTATIONS if name not in ("date", "stated_term")]
_ORIGINS = ("gaf", "disprot", "user", "uniprot")
_EDGE_TYPES = {False: "ANNOTATED_WITH", True: "NOT_ANNOTATED_WITH"}
_SCOPE = ["protein", "origin"]


@dataclass(frozen=True)
class Annotations:
    visited: pl.Series
    checksums: pl.DataFrame
    withdrawals: list[Write]
    """To run before regions are removed, so that the history keeps those it hangs on."""
    additions: list[Write]


def plan_annotations(
    graph: Graph,
    plan: LoadPlan,
    release: Release,
    proteins: Proteins,
    renaming: Renaming,
    recut: pl.DataFrame,
) -> Annotations:
    """`recut` holds the regions of the proteins that the load cuts."""
    scope = _scope(release, proteins)
    incoming = one_statement_each(release.annotations, IDENTITY)
    incoming = incoming.filter(~pl.col("protein").is_in(proteins.removed.implode()))
    changed = differing(scope, checksums(incoming), proteins.stored_checksums("annotation_checksums"))
    visited = pl.concat(
        [changed, _annotated_with(graph, renaming.affected, plan.release), recut["protein"], proteins.removed]
    ).unique()
    is_visited = pl.col("protein").is_in(visited.implode())

    wordings = read_wordings(graph, proteins.stored_among(visited), ended_in=[plan.release])
    stored = wordings.filter(pl.col("until").is_null())
    # Edges that an earlier load of this release ended may lie on terms that it merged.
    amended = renaming.current.is_empty() and stored.height < wordings.height
    successors = read_successors(graph) if amended else renaming.current
    misplaced = pl.col("start").is_not_null() & pl.col("protein").is_in(proteins.resequenced.implode())
    valid = stored.filter(~misplaced, ~pl.col("protein").is_in(proteins.removed.implode()))
    kept = valid if plan.mode == "add" else without(valid, scope, _SCOPE)
    kept = one_statement_each(renaming.apply(kept.select(ANNOTATIONS.names())), IDENTITY)
    given = incoming.filter(is_visited)
    wanted = pl.concat([given, without(kept, given, IDENTITY)])

    located = wanted.drop_nulls("start")
    not_recut = without(located, recut, ["protein"])["protein"].unique()
    regions = pl.concat([recut, read_region_bounds(graph, not_recut)], how="diagonal")
    placed = pl.concat(
        [wanted.filter(pl.col("start").is_null()), regions_of_stretches(regions, located)], how="diagonal"
    )
    edge_identity = [*IDENTITY, "region"]
    added, withdrawn = without(placed, stored, edge_identity), without(stored, placed, edge_identity)
    redated = without(within(placed, stored, edge_identity), stored, placed.columns)
    redated = redated.join(stored.select(*edge_identity, "edge"), on=edge_identity, nulls_equal=True)

    lost = not_among(withdrawn, placed, successors)
    _check_replacement(
        plan, proteins, incoming, incoming.filter(~is_visited), within(stored, scope, _SCOPE), lost
    )
    gained = not_among(added, stored, successors)
    reworded = max(added.height - gained.height, withdrawn.height - lost.height)
    plan.count("annotations", added=gained.height, changed=redated.height + reworded, withdrawn=lost.height)

    # A wording that no other release had leaves no history.
    is_fleeting = pl.coalesce("worded_since", "since") == plan.release
    ended = withdrawn.filter(~is_fleeting).with_columns(until=pl.lit(plan.release))
    after = pl.concat([without(wordings, withdrawn, ["edge"]), ended, plan.dated(added)], how="diagonal")
    releases = list(dict.fromkeys([*release_names(graph), plan.release]))
    after = dated(after, releases, plan.release, successors)
    withdrawals = [
        DeletedEdges(withdrawn.filter(is_fleeting).select("protein", "edge")),
        *corrections(wordings, after.drop_nulls("edge")),
    ]
    additions: list[Write] = [ChangedEdges(redated.select("protein", "edge", "date", "stated_term"))]
    new = after.filter(pl.col("edge").is_null()).select(*added.columns, "since", "worded_since")
    for negated, edge_type in _EDGE_TYPES.items():
        edges = new.filter(negated=negated).drop("negated").rename({"term": "target"})
        on_proteins = edges.filter(pl.col("region").is_null()).drop("region", "start", "end")
        additions += [
            NewEdges("Protein", edge_type, "GOTerm", on_proteins.with_columns(source="protein")),
            NewEdges("Region", edge_type, "GOTerm", edges.drop_nulls("region").rename({"region": "source"})),
        ]
    return Annotations(visited, checksums(wanted), withdrawals, additions)


def _scope(release: Release, proteins: Proteins) -> pl.DataFrame:
    """(protein, origin) that the files replace: what they name, and for a GAF its proteins' whole taxa."""
    named = release.named.filter(pl.col("origin").is_in(_ORIGINS))
    taxa = proteins.after.select(*ORGANISM, protein="accession").drop_nulls("taxon")
    same_taxa = within(taxa, within(taxa, named.filter(origin="gaf"), ["protein"]), ORGANISM)
    return pl.concat([named, same_taxa.select("protein", origin=pl.lit("gaf"))]).unique()


def _annotated_with(graph: Graph, terms: pl.Series, release: str) -> pl.Series:
    """The proteins that have one of the terms, or that lost it in an earlier load of this release."""
    match = """
        MATCH (:GOTerm {id: key})
              <-[e:ANNOTATED_WITH|NOT_ANNOTATED_WITH|WAS_ANNOTATED_WITH|WAS_NOT_ANNOTATED_WITH]-(holder)
        WHERE e.until IS NULL OR e.until = $release
        OPTIONAL MATCH (holder)<-[:HAS_REGION|HAD_REGION]-(p)
    """
    columns = {"protein": ("p.accession, holder.accession", pl.String)}
    return read_table(graph, match, columns, terms, release=release)["protein"].drop_nulls()


def _check_replacement(
    plan: LoadPlan,
    proteins: Proteins,
    incoming: pl.DataFrame,
    unchanged: pl.DataFrame,
    replaced: pl.DataFrame,
    lost: pl.DataFrame,
) -> None:
    """Organism by organism, so that a few stray rows in a large file cannot withdraw another one."""
    taxa = proteins.after.select("taxon", protein="accession")

    def count(rows: pl.DataFrame) -> dict[tuple[str, int | None], int]:
        counts = rows.select(_SCOPE).join(taxa, on="protein").group_by("origin", "taxon").len()
        return {(origin, taxon): number for origin, taxon, number in counts.iter_rows()}

    replaced = replaced.unique(IDENTITY)
    given, same, withdrawn = count(incoming), count(unchanged), count(within(replaced, lost, IDENTITY))
    for (origin, taxon), stored in count(replaced).items():
        plan.check_replacement(
            f"annotations ({origin}{f', taxon {taxon}' if taxon else ''})",
            stored=stored + same.get((origin, taxon), 0),
            incoming=given.get((origin, taxon), 0),
            withdrawn=withdrawn.get((origin, taxon), 0),
        )
