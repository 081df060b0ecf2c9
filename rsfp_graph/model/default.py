"""The default model."""

from rsfp_graph.model.paper import PaperModel


class DefaultModel(PaperModel):
    """For now, the paper's model."""
