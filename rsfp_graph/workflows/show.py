"""One protein at a glance."""

from typing import TYPE_CHECKING

from rsfp_graph.biology.codes import UNINFORMATIVE
from rsfp_graph.figures.drawable import Drawable
from rsfp_graph.graph.ask.protein_names import find_protein
from rsfp_graph.graph.store import Graph
from rsfp_graph.graph.views.protein import ProteinView, read_protein

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["UNINFORMATIVE", "ProteinView", "describe_protein"]


class DrawnProtein(ProteinView, Drawable):
    """In a notebook it shows as its tracks."""

    def _draw(self) -> "Figure":
        from rsfp_graph.figures.tracks import draw_tracks

        bound = [
            {"type": "binding site", "start": residue, "end": residue}
            for site in self.sites
            for residue in site["residues"] or ()
        ]
        curated = [match for match in self.matches if match["source"] == "UniProtKB"]
        calls = [call for call in self.predictions if call["notable"] and call["verdict"] != "reject"]
        return draw_tracks(self.protein, self.regions, [*curated, *bound], calls, self.parts)


def describe_protein(graph: Graph, protein: str, *, organism: str | None = None) -> DrawnProtein:
    """The regions, matches, sites, annotations, predictions and reviews of a protein, named in any way.

    The result draws itself in a notebook, and `save_figure` writes that drawing to a file.
    """
    graph.require_ready()
    return DrawnProtein(**vars(read_protein(graph, find_protein(graph, protein, organism))))
