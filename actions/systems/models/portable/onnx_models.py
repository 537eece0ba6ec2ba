"""An ONNX model, with an input for each column or one matrix. Its graph tells what its outputs are."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
import onnx
import onnxruntime
import pandas as pd

from explain_engine.reading.natives import Native

DTYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(string)": object}
MODELS = ("Classifier", "Regressor", "TreeEnsemble", "MatMul", "Gemm")
"""How the names of the operators end that score a row."""
MAKING_PROBABILITIES = ("Sigmoid", "Softmax", "Exp", "Normalizer", "ReduceSum", "Clip", "TreeEnsemble")
"""How the operators' names start. Every classifier's scores are named "probabilities", so their name tells nothing."""


def onnx_model(content: bytes) -> Native:
    """A matrix has no names, unless the metadata `feature_names` lists them in JSON."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4  # its log could quote a case
    session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    inputs, graph = session.get_inputs(), onnx.load_from_string(content).graph
    names, count = [one.name for one in inputs], len(inputs)
    if count == 1 and inputs[0].shape[1:] not in ([], [1]):
        names = json.loads(session.get_modelmeta().custom_metadata_map.get("feature_names", "[]"))
        count = inputs[0].shape[1]
    made, classes = Native(session, names, count), _classes(graph)
    scored = [at for at, one in enumerate(session.get_outputs()) if "float" in one.type or "double" in one.type]

    def first(rows: Any) -> Any:
        return _run(session, rows)[0]

    if not (classes and scored) or 0 in scored:
        is_regressor = 0 in scored and any(node.op_type.endswith("Regressor") for node in graph.node)
        return made.as_function(first, is_regressor=is_regressor)
    # What comes before the model itself only prepares its input.
    start = next((at for at, node in enumerate(graph.node) if node.op_type.endswith(MODELS)), 0)
    are_probabilities = any(map(_makes_probabilities, graph.node[start:]))
    # libsvm's margin between two classes is positive for the first, and ONNX Runtime gives it as the second's.
    is_reversed = not are_probabilities and len(classes) == 2 and any(map(_has_support_vectors, graph.node))

    def scores(rows: Any) -> Any:
        outputs = _run(session, rows)
        given = np.column_stack([_as_matrix(outputs[at], classes) for at in scored])
        return -given if is_reversed else given

    return made.as_classifier(classes, scores, are_probabilities=are_probabilities, labels=first)


def _settings(node: Any) -> dict[str, Any]:
    wanted = ("classlabels_", "post_transform", "prob_a", "vectors_per_class")
    return {one.name: onnx.helper.get_attribute_value(one) for one in node.attribute if one.name.startswith(wanted)}


def _classes(graph: Any) -> list[Any]:
    """Those of the last node that names any: a classifier, a map of scores, or a list that an ArgMax picks from."""
    constants = {one.name: one for one in graph.initializer}
    largest = {node.output[0] for node in graph.node if node.op_type == "ArgMax"}
    for node in reversed(graph.node):
        labels: Any = next((own for name, own in _settings(node).items() if name.startswith("classlabels_")), [])
        if node.op_type == "ArrayFeatureExtractor" and node.input[0] in constants and node.input[1] in largest:
            labels = onnx.numpy_helper.to_array(constants[node.input[0]]).tolist()
        if labels:
            return [label.decode() if isinstance(label, bytes) else label for label in labels]
    return []


def _makes_probabilities(node: Any) -> bool:
    settings = _settings(node)
    is_transformed = settings.get("post_transform", b"NONE") != b"NONE" or settings.get("prob_a")
    return bool(is_transformed or node.op_type.startswith(MAKING_PROBABILITIES))


def _has_support_vectors(node: Any) -> bool:
    return bool(_settings(node).get("vectors_per_class"))


def _run(session: Any, rows: Any) -> list[Any]:
    frame, inputs = pd.DataFrame(rows), session.get_inputs()
    parts = [frame] if len(inputs) == 1 else [frame.iloc[:, [at]] for at in range(len(inputs))]
    outputs: list[Any] = session.run(None, {one.name: _tensor(parts[at], one) for at, one in enumerate(inputs)})
    return outputs


def _tensor(part: pd.DataFrame, wanted: Any) -> Any:
    dtype = DTYPES.get(wanted.type, wanted.type[len("tensor(") : -1])
    if dtype is object:
        part = part.astype(object).where(part.notna(), "").astype(str)
    elif wanted.type not in DTYPES and (part.astype(float) % 1 != 0).any(axis=None):
        raise ValueError(f"the input {wanted.name} takes only whole numbers")
    values = part.to_numpy(dtype)
    return values.ravel() if len(wanted.shape) == 1 else values


def _as_matrix(output: Any, classes: list[Any]) -> Any:
    return [[row[label] for label in classes] for row in output] if isinstance(output, list) else output
