"""Build the encoder's graph: python -m training.encoder

The published graph of all-MiniLM-L6-v2 rounds its activations to 8 bits with one scale for a whole
batch, so a sentence depends on its neighbours. And each rounding turns the last bits in which
processors differ into whole steps. This graph reads the same matrices, from the fetched file, but

- rounds each word piece with a scale of its own, and
- uses only what every processor computes alike: sums of integers, and one float operation at a
  time. Sums of floats and exponentials are taken in 64 bits, whose errors vanish in 32.

The event model's graph is of the same build. It reads only the embeddings from the fetched file.
"""

from itertools import count

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from scipy.special import ndtr

from fabula.models import encoder, manifest
from fabula.models.fetching import WEIGHTS

HEADS = 12
LARGEST = 64  # larger weights overflow the 16-bit sums of AVX2
REACH = 3.0  # beyond this, the normal distribution function is taken for 0 or 1


class Graph:
    """Nodes in the making, over the tensors of the published model."""

    def __init__(self, published: bytes, tuned: dict[str, np.ndarray]) -> None:
        self.published, self.tuned, self.names = published, tuned, map(str, count())
        self.nodes, self.constants = [], []
        graph = onnx.load_from_string(published).graph
        self.tensors = {t.name: numpy_helper.to_array(t) for t in graph.initializer} | tuned
        self.matrices = {n.name: n.input[1] for n in graph.node if n.op_type == "MatMulInteger"}

    def __call__(self, kind: str, *inputs, name: str | None = None, **attributes) -> str:
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        self.nodes.append(helper.make_node(kind, names, [name or next(self.names)], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, value) -> str:
        array = np.float32(value) if isinstance(value, float) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, next(self.names)))
        return self.constants[-1].name

    def fetched(self, name: str) -> str:
        """A tensor that stays where it lies in the published file."""
        name, tensor = self.constant(self.tensors[name]), self.constants[-1]
        offset, length = self.published.index(tensor.raw_data), len(tensor.raw_data)
        onnx.external_data_helper.set_external_data(tensor, encoder.MATRICES, offset, length)
        tensor.ClearField("raw_data")
        return name

    def matrix(self, name: str) -> tuple[str, np.ndarray]:
        """That of a linear layer, in whole numbers, and the scale of each of its columns."""
        if (values := self.tuned.get(f"{name}.weight")) is not None:
            gain = abs(values).max(axis=1) / LARGEST
            return self.constant(np.rint(values.T / gain).astype(np.int8)), gain
        path = name.replace(".", "/").replace("layer/", "layer.")
        matrix = self.matrices[f"/{path}/MatMul_quant"]
        assert abs(self.tensors[matrix]).max() <= LARGEST
        return self.fetched(matrix), self.tensors[matrix.replace("quantized", "scale")]


def embedding(g: Graph, table: str, ids) -> str:
    name = f"embeddings.{table}_embeddings.weight"
    rows = g("Gather", g.fetched(f"{name}_quantized"), ids)
    return g("DequantizeLinear", rows, g.tensors[f"{name}_scale"], g.tensors[f"{name}_zero_point"])


def normalised(g: Graph, x: str, name: str) -> str:
    def mean(x: str) -> str:
        return g("ReduceMean", g("Cast", x, to=TensorProto.DOUBLE), axes=[-1])

    x = g("Sub", x, g("Cast", mean(x), to=TensorProto.FLOAT))
    scale = g("Div", np.array(1.0), g("Sqrt", g("Add", mean(g("Mul", x, x)), np.array(1e-12))))
    x = g("Mul", x, g("Cast", scale, to=TensorProto.FLOAT))
    gain, shift = (g.tensors[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
    return g("Add", g("Mul", x, gain), shift)


def rounded(g: Graph, x: str, zero: int = 128) -> tuple[str, str, np.uint8]:
    """Each row in 8 bits, its scale, and the byte that stands for 0."""
    high, low = (g(kind, x, axes=[-1]) for kind in ("ReduceMax", "ReduceMin"))
    scale = g("Max", g("Div", high, 255.0 - zero), g("Div", low, -1.0 * zero), 1e-6)
    steps = g("Mul", x, g("Div", 1.0, scale))
    return g("QuantizeLinear", steps, 1.0, np.uint8(zero)), scale, np.uint8(zero)


def linear(g: Graph, x: tuple[str, str, np.uint8], name: str, factor: float = 1.0) -> str:
    (matrix, gain), (steps, scale, zero) = g.matrix(name), x
    sums = g("Cast", g("MatMulInteger", steps, matrix, zero), to=TensorProto.FLOAT)
    bias = g.tensors[f"{name}.bias"]
    return g("Add", g("Mul", g("Mul", sums, scale), gain * factor), bias * factor)


def gelu(g: Graph, x: str) -> str:
    """x times the normal distribution function, which is a polynomial here (to within 0.003)."""
    grid = np.linspace(0, REACH, 2000)
    weights = np.where(grid == REACH, 1e4, 1)  # it must reach 0 and 1 at the ends
    powers = grid[:, None] ** np.arange(7, 0, -2)
    wanted = np.where(grid == REACH, 1, ndtr(grid)) - 0.5
    first, *rest, last = np.linalg.lstsq(powers * weights[:, None], wanted * weights)[0].tolist()
    near = g("Clip", x, -REACH, REACH)
    square = g("Mul", near, near)
    value = g("Mul", square, first)
    for coefficient in rest:
        value = g("Mul", g("Add", value, coefficient), square)
    return g("Mul", g("Add", g("Mul", g("Add", value, last), near), 0.5), x)


def attention(g: Graph, x: str, mask: str, name: str) -> str:
    steps, width = rounded(g, x), encoder.SIZE // HEADS

    def heads(part: str, order: list[int], factor: float = 1.0) -> str:
        split = g("Reshape", linear(g, steps, f"{name}.self.{part}", factor), [0, 0, HEADS, width])
        return g("Cast", g("Transpose", split, perm=order), to=TensorProto.DOUBLE)

    scores = g("MatMul", heads("query", [0, 2, 1, 3], width**-0.5), heads("key", [0, 2, 3, 1]))
    shares = g("Softmax", g("Add", scores, mask))
    mixed = g("Cast", g("MatMul", shares, heads("value", [0, 2, 1, 3])), to=TensorProto.FLOAT)
    joined = g("Reshape", g("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, encoder.SIZE])
    return linear(g, rounded(g, joined), f"{name}.output.dense")


def build(
    tuned: dict[str, np.ndarray], depths: tuple[int, ...], frozen: int = -1
) -> onnx.ModelProto:
    """From the pieces of some windows, padded with 0, to their states at each of the depths."""
    g = Graph((encoder.folder() / encoder.MATRICES).read_bytes(), tuned)
    padding = g("Cast", g("Equal", "pieces", 0), to=TensorProto.DOUBLE)
    mask = g("Unsqueeze", g("Mul", padding, np.array(-300.0)), [1, 2])
    places = g("Range", 0, g("Gather", g("Shape", "pieces"), 1), 1)
    x = g("Add", embedding(g, "word", "pieces"), embedding(g, "token_type", 0))
    x = normalised(g, g("Add", x, embedding(g, "position", places)), "embeddings")
    outputs = []
    for layer in range(depths[-1]):
        name = f"encoder.layer.{layer}"
        if layer == frozen:
            x = g("Add", x, g("Gather", tuned["kinds.weight"], "kinds"))
        x = g("Add", x, attention(g, x, mask, f"{name}.attention"))
        x = normalised(g, x, f"{name}.attention.output")
        inner = gelu(g, linear(g, rounded(g, x), f"{name}.intermediate.dense"))
        x = g("Add", x, linear(g, rounded(g, inner, zero=24), f"{name}.output.dense"))
        x = normalised(g, x, f"{name}.output")
        if layer + 1 in depths:
            outputs.append(helper.make_tensor_value_info(x, TensorProto.FLOAT, None))
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, ["windows", "pieces"])
        for name in (("pieces", "kinds") if tuned else ("pieces",))
    ]
    graph = helper.make_graph(g.nodes, "encoder", inputs, outputs, g.constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


if __name__ == "__main__":
    (WEIGHTS / encoder.GRAPH).write_bytes(build({}, encoder.DEPTHS).SerializeToString())
    manifest.update()
