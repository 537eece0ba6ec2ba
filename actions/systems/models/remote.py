"""A model behind HTTP, in MLflow's `/invocations` format or KServe's V2."""

import os
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
import numpy as np
import pandas as pd
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from actions.systems.describing.description import RemoteDescription
from actions.systems.errors import DescriptionError, ModelUnavailable, RowsRefused

ATTEMPTS = 3
FIRST_WAIT_SECONDS = 0.25
TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)
DATATYPES = {"b": "BOOL", "i": "INT64", "u": "INT64", "f": "FP64"}


class _TransientFailure(ModelUnavailable):
    """A failure that another attempt may not meet."""

    seconds_asked = 0.0
    """How long the server wants to be left alone."""


class RemoteModel:
    """A function of a DataFrame. A server's own error text is never passed on, since it may quote a case."""

    def __init__(self, url: str, settings: RemoteDescription) -> None:
        try:
            self._url = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise DescriptionError(f"model: that is no URL: {error}.") from None
        if self._url.userinfo or self._url.query:
            raise DescriptionError("model: the URL can hold no password or query. Set `remote.token_variable`.")
        if not self._url.path.endswith(("/invocations", "/infer")):
            raise DescriptionError("model: a URL ends in /invocations for MLflow, or /v2/models/NAME/infer for KServe.")
        self._is_mlflow, self._settings = self._url.path.endswith("/invocations"), settings
        self._client = httpx.Client(timeout=settings.timeout)
        self._examples: dict[Any, Any] = {}
        """By column, the first value that it was ever asked about. The probe rows always come first."""

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        size = self._settings.batch_rows
        for name, column in frame.items():
            if name not in self._examples and column.notna().any():
                self._examples[name] = column.dropna().iloc[0]
        parts = (frame.iloc[at : at + size] for at in range(0, len(frame), size))
        return pd.concat([self._ask(self._with_a_value_in_each_column(part)).iloc[: len(part)] for part in parts])

    def stated_datatype(self) -> str:
        """Ask a KServe server for the precision of its matrix. One that does not tell gets the fullest."""
        metadata = self._url.copy_with(path=self._url.path.removesuffix("/infer"))
        with suppress(httpx.RequestError, ValueError, KeyError, TypeError):
            inputs = self._client.get(metadata, headers=self._credentials()).json()["inputs"]
            if any((one["name"], one["datatype"]) == (self._settings.tensor, "FP32") for one in inputs):
                return "FP32"
        return "FP64"

    def _with_a_value_in_each_column(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Add a row if need be. A server takes a column of blanks for another type, and then scores it otherwise."""
        blank = {name: value for name, value in self._examples.items() if frame[name].isna().all()}
        if not blank:
            return frame
        padded = pd.concat([frame, frame.iloc[:1]], ignore_index=True)
        for name, value in blank.items():
            padded.loc[len(frame), name] = value
        return padded

    def _ask(self, frame: pd.DataFrame) -> pd.DataFrame:
        body = _mlflow_request(frame) if self._is_mlflow else _kserve_request(frame, self._settings)
        retrying = Retrying(
            retry=retry_if_exception_type(_TransientFailure),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_pause,
            reraise=True,
        )
        response = retrying(self._post, body)
        try:
            answers = _mlflow_answers(response.json()) if self._is_mlflow else _kserve_answers(response.json())
        except (ValueError, KeyError, TypeError, IndexError):
            raise self._failure(f"does not answer in {'MLflow' if self._is_mlflow else 'KServe V2'} format") from None
        if len(answers) != len(frame):
            raise self._failure(f"gave {len(answers)} answers for {len(frame)} rows")
        return answers[[self._settings.output]] if self._settings.output in answers.columns else answers

    def _post(self, body: dict[str, Any]) -> httpx.Response:
        try:
            response = self._client.post(self._url, json=body, headers=self._credentials())
        except httpx.TimeoutException:
            raise self._failure(f"did not answer within {self._settings.timeout:g} s", _TransientFailure) from None
        except httpx.RequestError as error:
            raise self._failure(f"cannot be reached ({type(error).__name__})", _TransientFailure) from None
        status = response.status_code
        if not response.is_success:
            hint = "Check `remote.token_variable` and its token" if status in (401, 403) else "Its own log may say why"
            kind = RowsRefused if status in (400, 422) else ModelUnavailable
            kind = _TransientFailure if status in TRANSIENT_STATUSES else kind
            failure = self._failure(f"answered with status {status}. {hint}", kind)
            if isinstance(failure, _TransientFailure):
                failure.seconds_asked = _seconds_until(response.headers.get("Retry-After", "0"))
                if failure.seconds_asked > self._settings.timeout:
                    raise self._failure(f"asks not to be called for {failure.seconds_asked:.0f} s (status {status})")
            raise failure
        return response

    def _credentials(self) -> dict[str, str]:
        variable = self._settings.token_variable
        if variable is None:
            return {}
        token = os.environ.get(variable, "").strip()
        if not (token and token.isascii()):
            raise ModelUnavailable(f"remote.token_variable: {variable} holds no token. Set it where Askwhy runs.")
        return {"Authorization": f"Bearer {token}"}

    def _failure(self, what: str, kind: type[ModelUnavailable] = ModelUnavailable) -> ModelUnavailable:
        return kind(f"model: {self._url} {what}.")


def _pause(attempts: RetryCallState) -> float:
    failure = attempts.outcome.exception() if attempts.outcome else None
    asked = failure.seconds_asked if isinstance(failure, _TransientFailure) else 0
    return max(asked, FIRST_WAIT_SECONDS * 2.0 ** (attempts.attempt_number - 1))


def _seconds_until(retry_after: str) -> float:
    """Read a `Retry-After` header, which holds seconds or a date. One that holds neither asks for nothing."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError:
        return 0


def _listed(column: pd.Series) -> list[Any]:
    """List a column's values for JSON, which has null but neither NaN nor dates."""
    plain = column.astype(str) if column.dtype.kind == "M" else column
    return list(plain.astype(object).where(column.notna(), None))


def _mlflow_request(frame: pd.DataFrame) -> dict[str, Any]:
    rows = list(zip(*(_listed(column) for _, column in frame.items()), strict=True))
    return {"dataframe_split": {"columns": list(frame.columns), "data": rows}}


def _mlflow_answers(reply: Any) -> pd.DataFrame:
    return pd.DataFrame(reply["predictions"] if isinstance(reply, dict) else reply)


def _kserve_request(frame: pd.DataFrame, settings: RemoteDescription) -> dict[str, Any]:
    outputs = {"outputs": [{"name": settings.output}]} if settings.output else {}
    if settings.tensor:
        data = _listed(pd.Series(frame.to_numpy(float).ravel()))
        matrix = {"name": settings.tensor, "shape": frame.shape, "datatype": settings.datatype or "FP64", "data": data}
        return {"inputs": [matrix]} | outputs
    inputs = [
        {"name": name, "shape": [len(column)], "data": _listed(column)} | _datatype(column)
        for name, column in frame.items()
    ]
    return {"parameters": {"content_type": "pd"}, "inputs": inputs} | outputs


def _datatype(column: pd.Series) -> dict[str, Any]:
    kind = (column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column).dtype.kind
    if kind in DATATYPES:
        return {"datatype": DATATYPES[kind]}
    return {"datatype": "BYTES", "parameters": {"content_type": "str"}}


def _kserve_answers(reply: Any) -> pd.DataFrame:
    """Read a KServe reply: one matrix, or a column for each of several outputs."""
    outputs = {one["name"]: np.reshape(one["data"], (one["shape"][0], -1)) for one in reply["outputs"]}
    if len(outputs) == 1:
        return pd.DataFrame(next(iter(outputs.values())))
    return pd.DataFrame({name: data[:, 0] for name, data in outputs.items() if data.shape[1] == 1})
