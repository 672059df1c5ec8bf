"""The default encoder, MPNet (Song and others, 2020), as an ONNX graph over its makers' own weights.

The graph takes `input_ids`, texts of one length with no padding, and gives each token's vector.
"""

from pathlib import Path
from typing import Any

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.io import settings

LAYERS, HEADS, WIDTH, FIRST_POSITION = 12, 12, 768, 2


def _distance_buckets(tokens: int) -> Array:
    """Attention has a bias for each distance between two tokens: 16 classes each way, the far ones wider."""
    ahead = np.arange(tokens) - np.arange(tokens)[:, None]
    distance = np.abs(ahead)
    far = 8 + (2 * np.log2(distance.clip(8) / 8)).astype(int)
    return 16 * (ahead > 0) + np.where(distance < 8, distance, far.clip(max=15))


def model(safetensors: Path, most_tokens: int) -> bytes:
    onnx = settings.require("onnx", "encoder")
    weights = settings.require("safetensors.numpy", "encoder").load_file(safetensors)
    made = onnx.helper.make_model_gen_version(
        onnx.helper.make_graph([], "mpnet", [], []), opset_imports=[onnx.helper.make_opsetid("", 20)]
    )
    graph = made.graph

    def constant(value: Any) -> str:
        graph.initializer.append(
            onnx.numpy_helper.from_array(np.asarray(value), f"c{len(graph.initializer)}")
        )
        return graph.initializer[-1].name

    def node(kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else constant(value) for value in inputs]
        graph.node.append(onnx.helper.make_node(kind, names, [f"n{len(graph.node)}"], **attributes))
        return graph.node[-1].output[0]

    def dense(x: str, name: str) -> str:
        return node("Add", node("MatMul", x, weights.pop(f"{name}.weight").T), weights[f"{name}.bias"])

    def normed_sum(x: str, y: str, name: str) -> str:
        scale, bias = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return node("LayerNormalization", node("Add", x, y), scale, bias, epsilon=1e-5)

    def heads(x: str, name: str, order: list[int]) -> str:
        return node("Transpose", node("Reshape", dense(x, name), [0, 0, HEADS, -1]), perm=order)

    length = node("Shape", "input_ids", start=1)
    biases = weights["encoder.relative_attention_bias.weight"].T[:, _distance_buckets(most_tokens)]
    bias = node("Slice", biases, [0, 0], node("Concat", length, length, axis=0), [1, 2])
    x = normed_sum(
        node("Gather", weights.pop("embeddings.word_embeddings.weight"), "input_ids"),
        node("Slice", weights["embeddings.position_embeddings.weight"][FIRST_POSITION:], [0], length),
        "embeddings",
    )
    for layer in (f"encoder.layer.{at}" for at in range(LAYERS)):
        own = f"{layer}.attention.attn"
        products = node("MatMul", heads(x, f"{own}.q", [0, 2, 1, 3]), heads(x, f"{own}.k", [0, 2, 3, 1]))
        shares = node("Softmax", node("Add", node("Mul", products, np.float32(HEADS / WIDTH) ** 0.5), bias))
        mixed = node(
            "Transpose", node("MatMul", shares, heads(x, f"{own}.v", [0, 2, 1, 3])), perm=[0, 2, 1, 3]
        )
        x = normed_sum(x, dense(node("Reshape", mixed, [0, 0, WIDTH]), f"{own}.o"), f"{layer}.attention")
        hidden = node("Gelu", dense(x, f"{layer}.intermediate.dense"))
        x = normed_sum(x, dense(hidden, f"{layer}.output.dense"), f"{layer}.output")
    graph.input.append(onnx.helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [None, None]))
    graph.output.append(onnx.helper.make_tensor_value_info(x, onnx.TensorProto.FLOAT, None))
    return made.SerializeToString()
