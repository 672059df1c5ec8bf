"""A sentence encoder on ONNX Runtime: the default one, or one from a folder."""

import hashlib
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import numpy as np

from graphsim import settings
from graphsim.errors import InputError, StoreError
from graphsim.jit import slices, spread
from graphsim.linear import unit_rows
from graphsim.measures.fitted import mpnet
from graphsim.progress import track
from graphsim.ragged import Array, distinct

REPOSITORY, REVISION = "sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"
MOST_TOKENS, TOKENS_A_BATCH = 256, 512


def _default_file(name: str) -> Path:
    hub = settings.require("huggingface_hub", "encoder")
    with suppress(FileNotFoundError):
        return Path(hub.hf_hub_download(REPOSITORY, name, revision=REVISION, local_files_only=True))
    settings.announce_download(f"{name} of the encoder {REPOSITORY} (Apache-2.0)", "Hugging Face")
    try:
        return Path(hub.hf_hub_download(REPOSITORY, name, revision=REVISION))
    except OSError as error:
        raise StoreError(
            f"Could not download {REPOSITORY}: {error}. encoder= also takes a folder that holds it."
        ) from error


def _source(name: str) -> tuple[Path | bytes, Path, str]:
    """The model, its tokenizer's file, and a fingerprint."""
    if name == "default":
        return (
            mpnet.model(_default_file("model.safetensors"), MOST_TOKENS),
            _default_file("tokenizer.json"),
            REVISION,
        )
    models = [path for path in (Path(name, "model.onnx"), Path(name, "onnx", "model.onnx")) if path.is_file()]
    if not (models and Path(name, "tokenizer.json").is_file()):
        raise InputError(
            "encoder must be 'default' or a folder with tokenizer.json and model.onnx "
            f"(or onnx/model.onnx), not {name!r}."
        )
    with models[0].open("rb") as file:
        return models[0], Path(name, "tokenizer.json"), hashlib.file_digest(file, "sha256").hexdigest()


class Encoder:
    def __init__(self, name: str) -> None:
        # The runtime reports to its makers as it starts, before its own switch can be called.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        runtime, tokenizers = (
            settings.require(module, "encoder") for module in ("onnxruntime", "tokenizers")
        )
        model, vocabulary, self.fingerprint = _source(name)
        options = runtime.SessionOptions()
        # `spread` brings the threads; the runtime's own would not survive a fork.
        options.intra_op_num_threads = 1
        runtime.disable_telemetry_events()
        try:
            self.session = runtime.InferenceSession(model, options, ["CPUExecutionProvider"])
            tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
        except Exception as error:  # both libraries raise plain exceptions
            raise InputError(f"Cannot load the encoder {name!r}: {error}") from error
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()
        self.width = self._run([self._tokens("")]).shape[1]

    def _tokens(self, text: str) -> list[int]:
        ids = list(self.tokenizer.encode(text.encode(errors="replace").decode()).ids)
        return ids if len(ids) <= MOST_TOKENS else [*ids[: MOST_TOKENS - 1], ids[-1]]

    def _run(self, lines: list[list[int]]) -> Array:
        ids = np.array(lines, np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        found = self.session.run(
            None, {wanted.name: inputs[wanted.name] for wanted in self.session.get_inputs()}
        )[0]
        return unit_rows(found.mean(axis=1) if found.ndim == 3 else found)

    def embed(self, texts: Sequence[str]) -> Array:
        """Mean-pooled unit vectors. A batch's texts have one length, so none is padded or sways another."""
        lines, out = [self._tokens(text) for text in texts], np.empty((len(texts), self.width), np.float32)
        lengths = np.array([len(line) for line in lines])
        groups = [(np.flatnonzero(lengths == length), length) for length in distinct(lengths)]
        batches = [
            group[part] for group, length in groups for part in slices(len(group), TOKENS_A_BATCH // length)
        ]

        def run(part: slice) -> None:
            out[batches[part.start]] = self._run([lines[at] for at in batches[part.start]])

        spread(run, len(batches), 1, "Embedding")
        return out

    def embed_and_keep(self, texts: Sequence[str], home: Path) -> Array:
        """For glosses: each is embedded once and kept, where the home can be written."""
        try:
            (home / "embeddings").mkdir(parents=True, exist_ok=True)
            with closing(
                sqlite3.connect(home / "embeddings" / f"{self.fingerprint}.sqlite", timeout=60)
            ) as kept:
                kept.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
                found = {
                    text: row[0]
                    for text in texts
                    for row in kept.execute("SELECT vector FROM vectors WHERE text = ?", [text])
                }
                new = sorted(set(texts) - found.keys(), key=len)
                for part in track(slices(len(new), 2000), "Embedding glosses", -(-len(new) // 2000)):
                    fresh = dict(zip(new[part], map(np.ndarray.tobytes, self.embed(new[part])), strict=True))
                    with kept:
                        kept.executemany("REPLACE INTO vectors VALUES (?, ?)", fresh.items())
                    found |= fresh
        except (OSError, sqlite3.Error):
            return self.embed(texts)
        return np.frombuffer(bytearray().join(found[text] for text in texts), np.float32).reshape(
            -1, self.width
        )


load = cache(Encoder)
