"""An ONNX model, with an input for each column or one matrix."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
import onnx
import onnxruntime
import pandas as pd

from explain_engine.reading.estimators import Native, NativeClassifier

DTYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(string)": object}


class OnnxClassifier(NativeClassifier):
    def predict(self, rows: Any) -> Any:
        return np.ravel(_run(self.native, rows)[0])


def onnx_model(content: bytes) -> Native:
    """A matrix has no names, unless the metadata `feature_names` lists them in JSON."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4  # its log could quote a case
    session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    inputs, classes = session.get_inputs(), _classes(content)
    names, count = [one.name for one in inputs], len(inputs)
    if count == 1 and inputs[0].shape[1:] not in ([], [1]):
        names, count = (
            json.loads(session.get_modelmeta().custom_metadata_map.get("feature_names", "[]")),
            inputs[0].shape[1],
        )
    if not (classes and len(session.get_outputs()) > 1):
        return Native(session, lambda rows: _run(session, rows)[0], names, {}, count)
    model = OnnxClassifier(session, lambda rows: _probabilities(_run(session, rows)[1], classes), names, {}, count)
    model.classes_ = np.array(classes)
    return model


def _classes(content: bytes) -> list[Any]:
    for node in onnx.load_from_string(content).graph.node:
        for one in node.attribute:
            if one.name.startswith("classlabels_"):
                return [label.decode() for label in one.strings] or list(one.ints)
    return []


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


def _probabilities(given: Any, classes: list[Any]) -> Any:
    return [[row[label] for label in classes] for row in given] if isinstance(given, list) else given
