"""Run an ESM-2 protein language model. The only module that needs PyTorch."""

from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from rsfp_graph.errors import InputError
from rsfp_graph.model.embeddings.windows import Window, context_windows
from rsfp_graph.support.executor import Executor

# Tokens in one forward pass. A GPU wants many; each core of a CPU is quickest on a sequence of its own.
BATCH_TOKENS = {"cuda": 32_768, "mps": 8_192, "cpu": 1}


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def weights_type(device: str) -> torch.dtype:
    """A processor with bfloat16 instructions is far quicker in them, and the cache keeps only 8 bits."""
    native = device == "cpu" and any(
        "bf16" in name and has for name, has in torch.cpu.get_capabilities().items()
    )
    return torch.bfloat16 if native else torch.float32


class LanguageModel:
    """ESM-2, given by its name on the model hub or by a folder."""

    def __init__(self, source: str, device: str | None = None) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            # Another kind of model would load without complaint, with random weights where names differ.
            if (
                kind := transformers.AutoConfig.from_pretrained(source, trust_remote_code=False).model_type
            ) != "esm":
                raise ValueError(f"This is a {kind} model.")
            self.tokenizer = transformers.EsmTokenizer.from_pretrained(source)
            # Safetensors only: the other format is a pickle, which can run code.
            network = transformers.EsmModel.from_pretrained(
                source, add_pooling_layer=False, use_safetensors=True
            )
        except (OSError, TypeError, ValueError) as error:
            raise InputError(
                f"Cannot load the language model {source}: give the hub name of an ESM-2 model, or a folder "
                f"with its config.json, vocab.txt and model.safetensors. ({str(error).splitlines()[0]})"
            ) from error
        self.device = device or best_device()
        self.network = network.to(self.device, weights_type(self.device)).eval()

    def residue_vectors(self, sequences: Sequence[str]) -> list[NDArray[np.float32]]:
        """The last layer's output for each sequence, one row a residue."""
        width = self.network.config.hidden_size
        vectors = [np.empty((len(sequence), width), np.float32) for sequence in sequences]
        pieces = [
            (owner, window)
            for owner, sequence in enumerate(sequences)
            for window in context_windows(len(sequence))
        ]
        batches, cores = list(self._batches(pieces)), torch.get_num_threads()
        texts = ([sequences[owner][window.read] for owner, window in batch] for batch in batches)
        torch.set_num_threads(1)
        try:
            with closing(Executor(cores if self.device == "cpu" else 1)) as pool:
                for batch, outputs in zip(
                    batches, pool.map(LanguageModel._forward, texts, self), strict=True
                ):
                    for (owner, window), output in zip(batch, outputs, strict=True):
                        vectors[owner][window.kept] = output[window.kept_within]
        finally:
            torch.set_num_threads(cores)
        return vectors

    def _batches(self, pieces: list[tuple[int, Window]]) -> Iterator[list[tuple[int, Window]]]:
        """Longest first, so that little of a batch is padding."""
        pieces = sorted(pieces, key=lambda piece: -piece[1].length)
        first = 0
        while first < len(pieces):
            size = max(1, BATCH_TOKENS[self.device] // (pieces[first][1].length + 2))
            yield pieces[first : first + size]
            first += size

    def _forward(self, texts: list[str]) -> NDArray[np.float32]:
        # Letter by letter, because the tokenizer would fold a run of unknown letters into one token.
        tokenizer, vocabulary = self.tokenizer, self.tokenizer.get_vocab()
        tokens = np.full((len(texts), max(map(len, texts)) + 2), tokenizer.pad_token_id)
        for row, text in zip(tokens, texts, strict=True):
            letters = [vocabulary.get(letter, vocabulary["X"]) for letter in text]
            row[: len(text) + 2] = [tokenizer.cls_token_id, *letters, tokenizer.eos_token_id]
        ids = torch.from_numpy(tokens).to(self.device)
        with torch.inference_mode(), torch.autocast("cuda", torch.float16, enabled=self.device == "cuda"):
            output = self.network(input_ids=ids, attention_mask=ids != tokenizer.pad_token_id)
        return output.last_hidden_state[:, 1:].float().cpu().numpy()
