"""Turns a BERT model's safetensors weights into an ONNX graph, so that it runs without PyTorch.

The graph reads one text at a time. It therefore needs no padding or attention mask, and a text's vector never depends
on its neighbours in a batch. On one core that is about as fast as batches are.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_OPSET = 20
_IR_VERSION = 9
_RUNTIME_DOMAIN = "com.microsoft"


def can_convert(config: dict[str, Any]) -> bool:
    """Whether a model with this config.json is the plain BERT that `convert_bert` builds."""
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def convert_bert(weights: Path, config: dict[str, Any], target: Path) -> None:
    """Writes a graph from `input_ids` (1 by tokens) to `last_hidden_state` (1 by tokens by width)."""
    with safe_open(weights, framework="numpy") as stored:
        graph = _BertGraph(stored, config)
        hidden = graph.embeddings("input_ids")
        for layer in range(config["num_hidden_layers"]):
            hidden = graph.layer(hidden, f"encoder.layer.{layer}")
    graph.nodes.append(helper.make_node("Identity", [hidden], ["last_hidden_state"]))
    tokens = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    states = helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, [1, "tokens", config["hidden_size"]])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", [tokens], [states], graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME_DOMAIN, 1)],
        ir_version=_IR_VERSION,
    )
    onnx.save(model, target)


class _BertGraph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, stored: Any, config: dict[str, Any]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._stored = stored
        self._heads = config["num_attention_heads"]
        self._epsilon = config.get("layer_norm_eps", 1e-12)
        names = stored.keys()
        self._prefix = "bert." if any(name.startswith("bert.") for name in names) else ""

    def embeddings(self, tokens: str) -> str:
        # The table of words is most of a multilingual model, and half precision halves it.
        words = self._constant(self._weight("embeddings.word_embeddings.weight").astype(np.float16))
        embedded = self._node("Cast", [self._node("Gather", [words, tokens])], to=TensorProto.FLOAT)
        first_segment = self._weight("embeddings.token_type_embeddings.weight")[0]
        positions = self._constant(self._weight("embeddings.position_embeddings.weight") + first_segment)
        length = self._node("Shape", [tokens], start=1)
        used_positions = self._node("Slice", [positions, self._constant(np.zeros(1, np.int64)), length])
        return self._add_and_normalise(embedded, used_positions, "embeddings.LayerNorm")

    def layer(self, hidden: str, name: str) -> str:
        projections = [self._dense(hidden, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self._node("MultiHeadAttention", projections, domain=_RUNTIME_DOMAIN, num_heads=self._heads)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        hidden = self._add_and_normalise(hidden, attended, f"{name}.attention.output.LayerNorm")
        widened = self._node("Gelu", [self._dense(hidden, f"{name}.intermediate.dense")])
        narrowed = self._dense(widened, f"{name}.output.dense")
        return self._add_and_normalise(hidden, narrowed, f"{name}.output.LayerNorm")

    def _dense(self, source: str, name: str) -> str:
        product = self._node("MatMul", [source, self._constant(self._weight(f"{name}.weight").T)])
        return self._node("Add", [product, self._constant(self._weight(f"{name}.bias"))])

    def _add_and_normalise(self, first: str, second: str, name: str) -> str:
        total = self._node("Add", [first, second])
        scale = self._constant(self._weight(f"{name}.weight"))
        shift = self._constant(self._weight(f"{name}.bias"))
        return self._node("LayerNormalization", [total, scale, shift], epsilon=self._epsilon)

    def _weight(self, name: str) -> np.ndarray:
        return self._stored.get_tensor(self._prefix + name).astype(np.float32, copy=False)

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def _node(self, operation: str, inputs: list[str], **attributes: Any) -> str:
        name = f"value_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [name], **attributes))
        return name
