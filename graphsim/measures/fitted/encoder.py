"""A sentence encoder on ONNX Runtime, and the word features that come from it."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from graphsim import settings
from graphsim.errors import InputError, StoreError
from graphsim.jit import slices, spread
from graphsim.linear import row_dots, unit_rows, weighted_sums
from graphsim.measures.base import Batch
from graphsim.measures.engine import Engine
from graphsim.measures.fitted.local import best_weighted, discounted
from graphsim.measures.fitted.model import Features
from graphsim.measures.fitted.space import FeatureSource, Space
from graphsim.progress import track
from graphsim.ragged import Array, distinct, owners, select
from graphsim.sparse import Rows
from graphsim.text.english import definition

REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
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


def _files(name: str) -> tuple[Path, Path]:
    if name == "default":
        return _default_file("onnx/model.onnx"), _default_file("tokenizer.json")
    models = [path for path in (Path(name, "model.onnx"), Path(name, "onnx", "model.onnx")) if path.is_file()]
    if not (models and Path(name, "tokenizer.json").is_file()):
        raise InputError(
            "encoder must be 'default' or a folder with tokenizer.json and model.onnx "
            f"(or onnx/model.onnx), not {name!r}."
        )
    return models[0], Path(name, "tokenizer.json")


class Encoder:
    def __init__(self, name: str) -> None:
        runtime, tokenizers = (
            settings.require(module, "encoder") for module in ("onnxruntime", "tokenizers")
        )
        model, vocabulary = _files(name)
        options = runtime.SessionOptions()
        options.intra_op_num_threads = (
            1  # `spread` brings the threads; the runtime's own would not survive a fork
        )
        runtime.disable_telemetry_events()
        try:
            self.session = runtime.InferenceSession(model, options, ["CPUExecutionProvider"])
            tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
        except Exception as error:  # both libraries raise plain exceptions
            raise InputError(f"Cannot load the encoder {name!r}: {error}") from error
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()
        with model.open("rb") as file:
            self.fingerprint = hashlib.file_digest(file, "sha256").hexdigest()[:16]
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


class EncoderFeatures(FeatureSource):
    """The cosines of the words themselves, of their senses' weighted glosses, and of the best two glosses."""

    def __init__(self, engine: Engine, space: Space, name: str) -> None:
        self.engine, self.space, self.encoder = engine, space, load(name)

    def prepare(self, texts: Sequence[str], bags: Rows) -> Any:
        synsets, at = np.unique(bags.columns, return_inverse=True)
        names = self.space.names(synsets)
        found = self.engine.synsets(names)
        described = {
            name: f"{', '.join(found[name].lemmas)}: {definition(found[name].gloss)}" for name in names
        }
        glosses = self.encoder.embed_and_keep(list(described.values()), settings.home(self.engine.home))
        bags = bags._replace(columns=at.astype(np.int32))
        sums = unit_rows(weighted_sums(bags, glosses))
        sums[np.diff(bags.ptr) == 0] = np.nan
        said = [
            found[text].lemmas[0] if text in found and found[text].lemmas else text.replace("_", " ")
            for text in texts
        ]
        return (
            self.encoder.embed([f"another word for {word}" for word in said]),
            sums,
            glosses,
            discounted(bags),
        )

    def pairs(self, a: Batch, b: Batch) -> Features:
        (words_a, sums_a, glosses_a, bags_a), (words_b, sums_b, glosses_b, bags_b) = a.data, b.data
        ptr, left = select(bags_a.ptr, a.rows)
        sizes, right = select(bags_b.ptr, b.rows[owners(ptr)])
        left, best = left[owners(sizes)], np.zeros(a.size)
        scores = row_dots(glosses_a, bags_a.columns[left], glosses_b, bags_b.columns[right])
        np.maximum.at(best, owners(ptr)[owners(sizes)], scores * bags_a.values[left] * bags_b.values[right])
        return {
            "word": row_dots(words_a, a.rows, words_b, b.rows),
            "gloss": row_dots(sums_a, a.rows, sums_b, b.rows),
            "gloss_best": best,
        }

    def columns(self, b: Batch) -> Any:
        words, sums, glosses, bags = b.data
        return words[b.rows], sums[b.rows], glosses, bags.take(b.rows)

    def block(self, a: Batch, columns: Any) -> Features:
        (words_a, sums_a, glosses_a, bags_a), (words_b, sums_b, glosses_b, bags_b) = self.columns(a), columns
        best = best_weighted(bags_a, (glosses_a[bags_a.columns] @ glosses_b.T).astype(np.float64), bags_b)
        return {"word": words_a @ words_b.T, "gloss": sums_a @ sums_b.T, "gloss_best": best}
