"""Plans the located evidence of a load: matches and binding sites."""

from dataclasses import dataclass

import polars as pl

from rsfp_graph.biology.regions import digests
from rsfp_graph.graph.bulk import DeletedEdges, NewEdges, NewNodes, Statement, Write, fields, read_table
from rsfp_graph.graph.load.plan import EDGE_ID, LoadPlan, checksums, differing, within, without
from rsfp_graph.graph.load.proteins import Proteins
from rsfp_graph.graph.read.release import EACH_PROTEIN, MATCH_COLUMNS, PROTEIN_KEY
from rsfp_graph.graph.store import Graph
from rsfp_loaders.tables import MATCHES, SITES, Release

_ORIGINS = ("interproscan", "uniprot", "disprot", "sites")
_SCOPE = ["protein", "origin"]

_DELETE_SITE = """
    MATCH (:Protein)-[e:HAS_SITE]->(site:Site {id: $id[i]}) DELETE e
    WITH site WHERE NOT EXISTS { (site)--() } DELETE site
"""
_DELETE_UNUSED_FEATURE = """
    MATCH (f:Feature {id: $feature[i]}) WHERE f.source <> 'InterPro' AND NOT EXISTS { (f)--() }
    WITH DISTINCT f DELETE f
"""


@dataclass(frozen=True)
class Evidence:
    visited: pl.Series
    """The proteins whose evidence or regions may change."""
    rematched: pl.Series
    """Those of them that gain or lose a match."""
    matches: pl.DataFrame
    """All matches of the visited proteins, as they will be."""
    checksums: pl.DataFrame
    writes: list[Write]
    clean_up: Write


def plan_evidence(
    graph: Graph, plan: LoadPlan, release: Release, proteins: Proteins, recast: pl.Series
) -> Evidence:
    """`recast` holds features that will bound or name regions otherwise, so their proteins are cut again."""
    scope = release.named.filter(pl.col("origin").is_in(_ORIGINS))
    sites = _identified(release.sites)
    incoming = _checksums(release.matches, sites)
    carriers = read_table(
        graph,
        "MATCH (:Feature {id: key})<-[:HAS_MATCH]-(p:Protein)",
        {"protein": ("p.accession", pl.String)},
        recast,
    )
    changed = differing(scope, incoming, proteins.stored_checksums("match_checksums"))
    recut = proteins.after["accession"] if plan.recutting else carriers["protein"]
    visited = pl.concat([changed, recut, proteins.added, proteins.invalidated], rechunk=True).unique()
    in_graph = proteins.stored_among(visited)

    def wanted(stored: pl.DataFrame, given: pl.DataFrame) -> pl.DataFrame:
        valid = stored.filter(~pl.col("protein").is_in(proteins.invalidated.implode()))
        kept = valid if plan.mode == "add" else without(valid, scope, _SCOPE)
        given = given.filter(
            pl.col("protein").is_in(visited.implode()), ~pl.col("protein").is_in(proteins.removed.implode())
        )
        return pl.concat([given, without(kept, given, given.columns).select(given.columns)])

    columns = MATCH_COLUMNS | fields("e", MATCHES, "origin") | EDGE_ID
    stored = read_table(
        graph, f"{EACH_PROTEIN}-[e:HAS_MATCH]->(f) WHERE e.origin IS NOT NULL", columns, in_graph
    )
    matches = wanted(stored, release.matches)
    added, withdrawn = without(matches, stored, MATCHES.names()), without(stored, matches, MATCHES.names())
    _check_replacement(plan, "matches", release.matches, within(stored, scope, _SCOPE), withdrawn, visited)
    plan.count("matches", added=added.height, withdrawn=withdrawn.height)
    if (
        stale := without(withdrawn, scope, _SCOPE)
        .filter(pl.col("protein").is_in(proteins.resequenced.implode()))["protein"]
        .n_unique()
    ):
        plan.notes.append(
            f"{stale:,} proteins have a new sequence, so their old matches were dropped. Load new ones."
        )

    columns = PROTEIN_KEY | {"id": ("s.id", pl.String), "origin": ("'sites'", pl.String)}
    stored_sites = read_table(
        graph, f"{EACH_PROTEIN}-[:HAS_SITE]->(s) WHERE s.id IS NOT NULL", columns, in_graph
    )
    all_sites = wanted(stored_sites, sites.select(stored_sites.columns))
    new_sites = within(sites, without(all_sites, stored_sites, ["id"]), ["id"])
    lost_sites = without(stored_sites, all_sites, ["id"])
    _check_replacement(plan, "binding sites", sites, within(stored_sites, scope, _SCOPE), lost_sites, visited)
    plan.count("binding sites", added=new_sites.height, withdrawn=lost_sites.height)

    writes: list[Write] = [
        DeletedEdges(withdrawn.select("protein", "edge")),
        NewEdges(
            "Protein",
            "HAS_MATCH",
            "Feature",
            added.rename({"feature": "target"}).with_columns(source="protein"),
        ),
        Statement(_DELETE_SITE, lost_sites.select("protein", "id")),
        NewNodes("Site", new_sites.drop("origin")),
        NewEdges("Protein", "HAS_SITE", "Site", new_sites.select("protein", source="protein", target="id")),
    ]
    maybe_unused = without(withdrawn, matches, ["feature"]).select("protein", "feature").unique()
    return Evidence(
        visited,
        pl.concat([added["protein"], withdrawn["protein"]]).unique(),
        matches,
        _checksums(matches, all_sites),
        writes,
        Statement(_DELETE_UNUSED_FEATURE, maybe_unused),
    )


def _identified(sites: pl.DataFrame) -> pl.DataFrame:
    """Sites have no id of their own, so they get one from their content."""
    content = sites.select(pl.struct(SITES.names()).struct.json_encode()).to_series()
    named = sites.with_columns(id=sites["protein"] + "/" + digests(content), origin=pl.lit("sites"))
    return named.unique("id").sort("id")


def _checksums(matches: pl.DataFrame, sites: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([checksums(matches), checksums(sites.select("protein", "origin", "id"))])


def _check_replacement(
    plan: LoadPlan,
    what: str,
    given: pl.DataFrame,
    replaced: pl.DataFrame,
    withdrawn: pl.DataFrame,
    visited: pl.Series,
) -> None:
    for (origin,), stored in replaced.group_by("origin"):
        incoming = given.filter(origin=origin)
        unchanged = incoming.filter(~pl.col("protein").is_in(visited.implode())).height
        plan.check_replacement(
            what if origin == "sites" else f"{origin} {what}",
            stored=stored.height + unchanged,
            incoming=incoming.height,
            withdrawn=withdrawn.filter(origin=origin).height,
        )
