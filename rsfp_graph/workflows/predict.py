"""Scores new proteins with a trained run. Nothing is written to the graph."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from rsfp_graph.biology.entries import with_known_entries
from rsfp_graph.biology.knowledge import Knowledge
from rsfp_graph.biology.proteome import Proteome
from rsfp_graph.errors import InputError
from rsfp_graph.export.calls import CALLS, Job, Options
from rsfp_graph.export.report.page import GenomeReport
from rsfp_graph.export.writers import FORMATS, VIEWERS, write, write_text
from rsfp_graph.graph.store import Graph
from rsfp_graph.predictions.annotator import COLUMNS, Annotator
from rsfp_graph.predictions.bundle import Bundle, described_as_in, open_bundle
from rsfp_graph.predictions.scores import Batch
from rsfp_graph.support.archives import unpacked
from rsfp_graph.support.files import check_output
from rsfp_graph.support.progress import say, stage
from rsfp_graph.support.spreadsheet import tsv_lines
from rsfp_graph.workflows.pfam import with_pfam_matches
from rsfp_graph.workflows.runs import read_bundle
from rsfp_loaders import read_release
from rsfp_loaders.tables import Known, conform

File = Path | str

# A genome is far from the run if few of its proteins have a relative this close there.
CLOSE_IDENTITY, CLOSE_BITS, LEAST_SHARE_CLOSE, FEWEST_IN_GENOME = 0.4, 80, 0.5, 100


@dataclass(frozen=True)
class Annotation:
    """What `annotate` wrote. `notes` were also said as they arose."""

    proteins: int
    called: int
    notes: tuple[str, ...]


def predict(
    graph: Graph | None,
    paths: Iterable[File],
    *,
    run_file: File | None = None,
    min_score: float | None = None,
    taxon: int | str | None = None,
    pfam: File | None = None,
) -> pl.DataFrame:
    """Predict for the proteins of a FASTA file, by protein and best score first.

    The run is the graph's current one, or the one saved in `run_file`; then `graph` may be None. The table
    holds the calls and their ancestors or, given `min_score`, every score from there up, called or not.
    Matches come from the other files, from a search of the `pfam` profiles, or else from the run's proteins.
    Annotations and sites among the files are placed on the regions, and marked as `known`. `taxon`, a number
    or a name, stands for every protein's organism.
    """
    genome = Genome(Annotator(_bundle(graph, run_file)), [Path(path) for path in paths], taxon, pfam)
    return pl.concat(table.select(COLUMNS) for _, table in genome.scored(min_score))


def annotate(
    graph: Graph | None,
    paths: Iterable[File],
    output: File | None,
    *,
    format: str = "tsv",
    report: File | None = None,
    run_file: File | None = None,
    min_score: float | None = None,
    taxon: int | str | None = None,
    pfam: File | None = None,
    **options: str | int,
) -> Annotation:
    """Write what `predict` finds, some proteins at a time, and perhaps a `report` as one HTML page.

    `format` and `options` are those of `export_predictions`. A tsv is `predict`'s table, and goes to standard
    output if `output` is None.
    """
    files, format, chosen = [Path(path) for path in paths], format.lower(), Options(**options)  # type: ignore[arg-type]
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. The formats are: {', '.join(FORMATS)}.")
    if output is None and format != "tsv":
        raise InputError(f"Name the {format} file to write with -o.")
    _check_outputs([*files, run_file, pfam], output, report)
    bundle = _bundle(graph, run_file)
    genome, ontology = Genome(Annotator(bundle), files, taxon, pfam), bundle.facts.ontology
    proteins = genome.batch.proteome.proteins
    if format in VIEWERS and proteins.height > 1:
        raise InputError(f"A {format} script colours one structure: give a FASTA file of one protein.")
    if format == "gaf" and proteins["stated_taxon"].has_nulls():
        raise InputError(
            "GAF needs a taxon for every protein. Give --taxon, or write gpad, which needs none."
        )
    page, job = GenomeReport(ontology), Job(chosen, lambda: ontology, min_score=min_score or 0.0)

    def tables() -> Iterator[pl.DataFrame]:
        for proteome, table in genome.scored(min_score):
            calls = _as_calls(table, proteome)
            if report:
                page.add(proteome, calls)
            if format == "tsv":
                yield table.select(COLUMNS)
            elif calls.height:
                yield calls.filter("most_specific") if format in ("gff3", *VIEWERS) else calls

    if output is None:
        sys.stdout.writelines(_tsv(tables()))
    elif format == "tsv":
        write_text(_tsv(tables()), Path(output))
    else:
        write(format, tables(), job, Path(output))
        if left_out := job.tally.uncited + job.tally.annotated_only:
            say(f"{left_out:,} calls are left out, as {format} can name no source for them. A tsv has all.")
    if report:
        about = [f"Run {run.name} of release {run.release}" for run in bundle.runs]
        page.write(Path(report), files[0].name, [*genome.organisms(), *about], genome.notes)
    return Annotation(proteins.height, genome.called, tuple(genome.notes))


def _bundle(graph: Graph | None, run_file: File | None) -> Bundle:
    if run_file is not None:
        return open_bundle(Path(run_file))
    if graph is None:
        raise InputError("Give a graph with a trained run, or a file from `rsfp runs save`.")
    return read_bundle(graph)


def _check_outputs(inputs: list[File | None], *outputs: File | None) -> None:
    taken = {Path(path).resolve(): "one of the input files" for path in inputs if path}
    for path in map(Path, filter(None, outputs)):
        if use := taken.get(path.resolve()):
            raise InputError(f"{path} is {use}. Name another file to write.")
        check_output(path)
        taken[path.resolve()] = "named twice"


class Genome:
    """The proteins of some files, as a run will see them, and what the user should know of the result."""

    def __init__(
        self,
        annotator: Annotator,
        files: list[Path],
        taxon: int | str | None = None,
        pfam: File | None = None,
    ) -> None:
        bundle = annotator.bundle
        self.annotator, self.taxa, self.called = annotator, bundle.facts.taxa, 0
        given = None if taxon is None else self.taxa.require(str(taxon))
        ontology, latest = bundle.facts.ontology, bundle.runs[-1]
        release = read_release(with_pfam_matches(files, pfam), Known(terms=lambda: ontology.terms))
        if release.proteins.is_empty():
            raise InputError("None of the files holds a protein sequence. Give a FASTA file first.")
        trained = unpacked(latest.features)
        release, self.notes = with_known_entries(release, trained)
        for source in release.sources:
            self.notes += [
                f"{source.path}: skipped {count:,}: {why}" for why, count in source.skipped.items()
            ]
            self.notes += [f"{source.path}: {note}" for note in source.notes]

        proteins = self._in_tree(release.proteins, given).sort("accession")
        features = described_as_in(trained, release.features)
        proteome = Proteome.cut(proteins, features, release.matches, latest.region_rule)
        described = proteome.proteins.hstack(proteins.select("description", "stated_taxon"))
        own = Knowledge.of(proteome, ontology, release.annotations, self.annotator.mappings, release.sites)
        self.batch = Batch(replace(proteome, proteins=described), own)
        self._note_unscanned(int(proteome.unscanned.sum()))

    def scored(self, min_score: float | None) -> Iterator[tuple[Proteome, pl.DataFrame]]:
        """Some proteins at a time, as they were cut, with the annotator's table."""
        total, close = self.batch.proteome.proteins.height, 0
        terms = sum(len(predictor.fits) for predictor in self.annotator.predictors)
        for note in self.notes:
            say(note)
        with stage("Scoring", total) as advance:
            for batch in map(self.annotator.prepared, self.batch.split(terms)):
                table = self.annotator.table(batch, min_score)
                self.called += table.filter("called")["protein"].n_unique()
                if batch.hits is not None:
                    near = batch.hits.filter(
                        pl.col("identity") >= CLOSE_IDENTITY, pl.col("bits") >= CLOSE_BITS
                    )
                    close += near["query"].n_unique()
                yield batch.proteome, table
                advance(batch.proteome.proteins.height)
        if self.annotator.reference and total >= FEWEST_IN_GENOME and close < LEAST_SHARE_CLOSE * total:
            self.notes.append(
                f"These proteins are far from all that the run learned from: only {close / total:.0%} have a "
                f"relative there at {CLOSE_IDENTITY:.0%} identity. Expect fewer calls, and scores that are "
                "too hopeful. A run that includes a closer organism will do better."
            )
            say(self.notes[-1])
        say(f"{self.called:,} of {total:,} proteins have a call.")

    def organisms(self) -> list[str]:
        taxa = self.batch.proteome.proteins["taxon"].drop_nulls().unique()
        return [self.taxa.name(taxa[0])] if len(taxa) == 1 else []

    def _in_tree(self, proteins: pl.DataFrame, given: int | None) -> pl.DataFrame:
        """`taxon` becomes one that the run knows, if possible. Exports keep the `stated_taxon`."""
        found = pl.lit(given, pl.Int64) if given else self.taxa.of(proteins)
        proteins = proteins.with_columns(
            found=found, taxon=pl.coalesce(found, "taxon"), stated_taxon=pl.coalesce("taxon", found)
        )
        if unplaced := proteins["found"].null_count():
            advice = (
                "Give the organism, or a group such as Fungi, with --taxon."
                if self.taxa.links.height
                else "The run has no taxonomy: load GO's taxon files, and save it again."
            )
            self.notes.append(
                f"No known taxon is given for {unplaced:,} proteins, so terms that their organism cannot "
                f"have are not left out. {advice}"
            )
        return proteins

    def _note_unscanned(self, count: int) -> None:
        which = "No matches were given"
        if count < self.batch.proteome.proteins.height:
            which = f"{count:,} proteins have no match"
        if count and self.annotator.reference:
            self.notes.append(
                f"{which}, so their domains are carried over from the run's proteins that they align with. "
                "InterProScan's output, or --pfam, finds more."
            )
        elif count:
            self.notes.append(f"{which}, so each is one region, and this run can say little of it.")


def _as_calls(table: pl.DataFrame, proteome: Proteome) -> pl.DataFrame:
    """The called rows as `CALLS`, which every export format is written from."""
    inside = proteome.region_features
    entries = (
        proteome.features[inside["feature"]]
        .with_columns(region=proteome.regions["id"].gather(inside["region"]))
        .filter(source="InterPro")
        .group_by("region")
        .agg(interpro=pl.col("id").sort().str.join(","))
    )
    proteins = proteome.proteins.select(
        protein="accession", taxon="stated_taxon", length=pl.col("sequence").str.len_bytes()
    )
    calls = table.filter("called").join(proteins, on="protein").join(entries, on="region", how="left")
    calls = conform(calls.rename({"kind": "region_kind", "name": "region_name"}), CALLS)
    return calls.sort("protein", "start", -pl.col("score"), "term")


def _tsv(tables: Iterable[pl.DataFrame]) -> Iterator[str]:
    for number, table in enumerate(tables):
        yield tsv_lines(table, header=not number)
