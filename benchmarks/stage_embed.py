"""`embed`: ESM-2 on the CPU, against transformers in float32 with batches of like length.

It fails if a regression on the proteins' mean vectors differs in held-out AUPR by more than `MOST_LOST`.
"""

import numpy as np
import torch
import transformers
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale

from benchmarks.harness import YEASTS, Data, Measurement, in_turn
from rsfp_graph.biology.labels import make_labels
from rsfp_graph.evaluation.protocols.folds import read_terms
from rsfp_graph.features.spaces import DEFAULT_LANGUAGE_MODEL
from rsfp_graph.model.embeddings.esm import LanguageModel
from rsfp_graph.model.embeddings.windows import CONTEXT
from rsfp_graph.model.training.metrics import average_precision

PROTEINS, FEWEST_CARRIERS, MOST_LOST = 300, 10, 0.005
PEER_BATCH = 4


def measure(data: Data) -> list[Measurement]:
    if YEASTS not in data.releases:
        return []
    proteome, knowledge = data.arrays(YEASTS)
    labels = make_labels(proteome, knowledge, read_terms(data.real / "benchmark" / "terms.tsv"))
    studied = np.flatnonzero(labels.annotated_for(labels.terms[0]) & (proteome.lengths <= CONTEXT))
    chosen = np.random.default_rng(0).choice(studied, PROTEINS, replace=False)
    sequences, truth = proteome.proteins["sequence"].gather(chosen).to_list(), labels.stated.toarray()[chosen]

    model, peer = LanguageModel(DEFAULT_LANGUAGE_MODEL, "cpu"), _Peer()
    (peer_seconds, theirs), (our_seconds, ours) = in_turn(
        lambda: peer.residue_vectors(sequences), lambda: model.residue_vectors(sequences), data.rounds
    )
    auprs = [
        _mean_aupr(vectors, truth[:, truth.sum(axis=0) >= FEWEST_CARRIERS]) for vectors in (theirs, ours)
    ]
    print(f"{sum(map(len, sequences)):,} residues. AUPR in float32: {auprs[0]:.4f}; ours: {auprs[1]:.4f}")
    if abs(auprs[0] - auprs[1]) > MOST_LOST:
        raise AssertionError("Our vectors predict differently from those in float32")
    about = f"{YEASTS}, {PROTEINS} proteins"
    return [Measurement("embed", about, "transformers in float32", peer_seconds, our_seconds, 2)]


class _Peer:
    def __init__(self) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(DEFAULT_LANGUAGE_MODEL)
        self.network = transformers.EsmModel.from_pretrained(
            DEFAULT_LANGUAGE_MODEL, add_pooling_layer=False
        ).eval()

    @torch.inference_mode()
    def residue_vectors(self, sequences: list[str]) -> list[np.ndarray]:
        order, vectors = np.argsort(list(map(len, sequences))), {}
        for batch in np.array_split(order, len(order) // PEER_BATCH):
            tokens = self.tokenizer([sequences[row] for row in batch], padding=True, return_tensors="pt")
            for row, output in zip(batch, self.network(**tokens).last_hidden_state, strict=True):
                vectors[row] = output[1 : len(sequences[row]) + 1].numpy()
        return [vectors[row] for row in range(len(sequences))]


def _mean_aupr(vectors: list[np.ndarray], truth: np.ndarray) -> float:
    means, model = scale([own.mean(axis=0) for own in vectors]), LogisticRegression(C=0.01)
    scores = (cross_val_predict(model, means, own, method="decision_function") for own in truth.T)
    return float(np.mean([average_precision(*pair) for pair in zip(truth.T, scores, strict=True)]))
