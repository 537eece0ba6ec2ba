"""Tiny models of every supported family, with each way to save them and what their own library then answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import catboost
import joblib
import lightgbm
import numpy as np
import pandas as pd
import skops.io
import statsmodels.api as sm
import statsmodels.formula.api as smf
import xgboost
from optbinning import BinningProcess, Scorecard
from scipy.special import expit
from skl2onnx import to_onnx
from sklearn import calibration, ensemble, linear_model, model_selection, neural_network, svm, tree
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

RNG = np.random.default_rng(0)
ROWS = pd.DataFrame(RNG.normal(size=(160, 3)).round(2), columns=["income", "debt", "tenure"])
MERIT = ROWS["income"] - ROWS["debt"] + RNG.normal(size=160)
TWO, THREE = (MERIT > 0).astype(int), pd.qcut(MERIT, 3, labels=False)
COUNT = pd.Series(RNG.poisson(np.exp(1 + MERIT / 3)) + 1)
FOREST = {"boosting_type": "rf", "subsample": 0.7, "subsample_freq": 1}


@dataclass(frozen=True)
class Answers:
    """What a library gives for `ROWS`. With two classes, scores and margins are those of the second."""

    decisions: np.ndarray | None
    """None for a regressor."""
    scores: np.ndarray
    scale: str
    margins: np.ndarray | None = None
    """None where Askwhy cannot see any."""


@dataclass(frozen=True)
class Family:
    fit: Callable
    formats: tuple[str, ...]
    answers: Callable
    """Of the model as `reloaded` gives it."""


def logistic_loss(truth, margin):
    return expit(margin) - truth, expit(margin) * expit(-margin)


def last(given):
    given = np.asarray(given, float)
    return given[:, -1] if given.ndim > 1 else given


def told(scale, margins=None, scores=None, decisions=lambda model: model.predict(ROWS)):
    def answers(model):
        raw = None if margins is None else last(margins(model))
        if scale == "value":
            return Answers(None, last((scores or decisions)(model)), scale, raw)
        own = raw if scale == "score" else last(scores(model) if scores else model.predict_proba(ROWS))
        return Answers(np.ravel(decisions(model)), own, scale, raw)

    return answers


def fitting(make, outcomes, **given):
    return lambda: make().fit(ROWS, outcomes, **given)


def stopping(make, outcomes, **given):
    """On noise, so that the best round comes long before the last."""
    return lambda: make().fit(ROWS[:100], outcomes[:100], eval_set=[(ROWS[100:], outcomes[100:])], **given)


def xgb(kind, outcomes, scale, how=fitting, formats=("json",), **settings):
    fit = how(partial(kind, **{"n_estimators": 6, "max_depth": 2, "n_jobs": 1} | settings), outcomes, verbose=False)
    return Family(fit, ("joblib", *formats), told(scale, lambda model: model.predict(ROWS, output_margin=True)))


def xgb_booster(objective, outcomes, scale, **settings):
    def fit():
        return xgboost.train({"objective": objective, "nthread": 1} | settings, xgboost.DMatrix(ROWS, outcomes), 4)

    def outputs(booster, **asked):
        return booster.predict(xgboost.DMatrix(ROWS), **asked)

    def decisions(booster):
        return outputs(booster).argmax(axis=1) if "num_class" in settings else (outputs(booster) > 0.5).astype(int)

    return Family(fit, ("json",), told(scale, partial(outputs, output_margin=True), outputs, decisions))


def lgbm(kind, outcomes, scale, how=fitting, formats=("txt",), given=None, **settings):
    """The estimator has no file of its own, so its booster's file is held to the estimator's answers."""
    settings = {"n_estimators": 6, "num_leaves": 4, "n_jobs": 1, "verbose": -1} | settings
    rounds = 6 if "boosting_type" in settings and settings["boosting_type"] == "rf" else 1

    def margins(model):
        return model.predict(ROWS, raw_score=True) / rounds

    has_labels = scale == "value" or not callable(settings.get("objective"))
    labels = {} if has_labels else {"decisions": lambda model: (margins(model) > 0).astype(int)}
    return Family(
        how(partial(kind, **settings), outcomes, **given or {}), ("joblib", *formats), told(scale, margins, **labels)
    )


def cat(kind, outcomes, scale, how=fitting, threshold=None, formats=("cbm",), **settings):
    quiet = {"iterations": 6, "depth": 2, "verbose": 0, "thread_count": 1, "allow_writing_files": False}

    def fit():
        model = how(partial(kind, **quiet | settings), outcomes)()
        if threshold:
            model.set_probability_threshold(threshold)
        return model

    return Family(fit, formats, told(scale, lambda model: model.predict(ROWS, "RawFormulaVal")))


def scikit(model, outcomes, scale, margins=None, formats=("joblib",)):
    margins = margins or ("decision_function" if scale == "score" else None)
    asked = (lambda own: getattr(own, margins)(ROWS)) if isinstance(margins, str) else margins
    return Family(fitting(lambda: model, outcomes), formats, told(scale, asked))


def logarithm(model):
    return np.log(model.predict(ROWS))


def stats(fit, rows, link=None):
    def outputs(model):
        return model.predict(rows)

    return Family(fit, ("joblib",), told("value", link and (lambda model: link(outputs(model))), outputs))


Classifier, Regressor = xgboost.XGBClassifier, xgboost.XGBRegressor
LGBMClassifier, LGBMRegressor = lightgbm.LGBMClassifier, lightgbm.LGBMRegressor
CatClassifier, CatRegressor = catboost.CatBoostClassifier, catboost.CatBoostRegressor
EARLY = {"how": stopping, "n_estimators": 40, "learning_rate": 0.8, "early_stopping_rounds": 15}
WITH_CONSTANT, ONNX = sm.add_constant(ROWS), ("onnx", "onnx plain", "onnx columns")
FAMILIES = {
    "xgboost": xgb(Classifier, TWO, "probability", formats=("json", "ubj", "skops")),
    "xgboost stopped": xgb(Classifier, TWO, "probability", formats=("json", "ubj"), **EARLY),
    "xgboost stopped grades": xgb(Classifier, THREE, "probability", **EARLY),
    "xgboost stopped regressor": xgb(Regressor, MERIT, "value", **EARLY),
    "xgboost softmax": xgb(Classifier, THREE, "probability", objective="multi:softmax"),
    "xgboost logitraw": xgb(Classifier, TWO, "score", objective="binary:logitraw"),
    "xgboost hinge": xgb(Classifier, TWO, "score", objective="binary:hinge"),
    "xgboost custom": xgb(Classifier, TWO, "probability", objective=logistic_loss),
    "xgboost dart": xgb(Classifier, TWO, "probability", booster="dart", rate_drop=0.5, one_drop=True),
    "xgboost forest": xgb(xgboost.XGBRFClassifier, TWO, "probability"),
    "xgboost poisson": xgb(Regressor, COUNT, "value", objective="count:poisson"),
    "xgboost linear gamma": xgb(Regressor, COUNT, "value", objective="reg:gamma", booster="gblinear", max_depth=None),
    "xgboost booster": xgb_booster("binary:logistic", TWO, "probability"),
    "xgboost booster grades": xgb_booster("multi:softprob", THREE, "probability", num_class=3),
    "xgboost booster hinge": xgb_booster("binary:hinge", TWO, "score"),
    "xgboost booster tweedie": xgb_booster("reg:tweedie", COUNT, "value"),
    "lightgbm": lgbm(LGBMClassifier, TWO, "probability", formats=("txt", "skops")),
    "lightgbm stopped": lgbm(LGBMClassifier, TWO, "probability", **EARLY),
    "lightgbm grades": lgbm(LGBMClassifier, THREE, "probability"),
    "lightgbm one against all": lgbm(LGBMClassifier, THREE, "probability", objective="multiclassova"),
    "lightgbm cross entropy": lgbm(LGBMClassifier, TWO, "probability", objective="cross_entropy"),
    "lightgbm intensity": lgbm(LGBMClassifier, TWO, "score", objective="cross_entropy_lambda", learning_rate=0.5),
    "lightgbm custom": lgbm(LGBMClassifier, TWO, "score", formats=(), objective=logistic_loss),
    "lightgbm dart": lgbm(LGBMClassifier, TWO, "probability", boosting_type="dart"),
    "lightgbm forest": lgbm(LGBMClassifier, TWO, "probability", **FOREST),
    "lightgbm forest regressor": lgbm(LGBMRegressor, MERIT, "value", **FOREST),
    "lightgbm linear poisson": lgbm(LGBMRegressor, COUNT, "value", objective="poisson", linear_tree=True),
    "lightgbm tweedie": lgbm(LGBMRegressor, COUNT, "value", objective="tweedie"),
    "catboost": cat(CatClassifier, TWO, "probability"),
    "catboost threshold": cat(CatClassifier, TWO, "probability", threshold=0.6, formats=("cbm", "joblib")),
    "catboost stopped": cat(CatClassifier, TWO, "probability", stopping, iterations=40, learning_rate=0.9),
    "catboost grades": cat(CatClassifier, THREE, "probability", loss_function="MultiClass"),
    "catboost regressor": cat(CatRegressor, MERIT, "value"),
    "catboost poisson": cat(CatRegressor, COUNT, "value", loss_function="Poisson", formats=("cbm", "joblib")),
    "catboost depthwise tweedie": cat(
        CatRegressor, COUNT, "value", loss_function="Tweedie:variance_power=1.5", grow_policy="Depthwise"
    ),
    "logistic": scikit(linear_model.LogisticRegression(), TWO, "probability", "decision_function", ("skops", *ONNX)),
    "threshold": scikit(
        model_selection.FixedThresholdClassifier(linear_model.LogisticRegression(), threshold=0.7),
        TWO,
        "probability",
        "decision_function",
    ),
    "svc": scikit(svm.SVC(), TWO, "score", formats=("joblib", *ONNX)),
    "svc grades": scikit(svm.SVC(kernel="linear"), THREE, "score", formats=("onnx",)),
    "linear svc": scikit(svm.LinearSVC(), TWO, "score", formats=("joblib", "onnx")),
    "normalised hinge": scikit(
        make_pipeline(Normalizer(), linear_model.SGDClassifier(random_state=0)), TWO, "score", formats=("onnx",)
    ),
    "calibrated svc": scikit(
        calibration.CalibratedClassifierCV(svm.LinearSVC(), cv=2), TWO, "probability", formats=ONNX[:2]
    ),
    "linear svc grades": scikit(svm.LinearSVC(), THREE, "score", formats=("onnx",)),
    "hinge": scikit(linear_model.SGDClassifier(random_state=0), TWO, "score", formats=ONNX[:2]),
    "network": scikit(
        neural_network.MLPClassifier(3, solver="lbfgs", max_iter=20, random_state=0),
        TWO,
        "probability",
        formats=ONNX[1:],
    ),
    "forest": scikit(
        ensemble.RandomForestClassifier(5, max_depth=3, random_state=0),
        TWO,
        "probability",
        "predict_proba",
        ("skops", "onnx"),
    ),
    "boosting stopped": scikit(
        ensemble.GradientBoostingClassifier(n_iter_no_change=2, learning_rate=0.8, random_state=0),
        TWO,
        "probability",
        "decision_function",
        ("joblib", "onnx"),
    ),
    "boosting regressor": scikit(ensemble.GradientBoostingRegressor(n_estimators=5), MERIT, "value", "predict"),
    "histograms poisson": scikit(
        ensemble.HistGradientBoostingRegressor(loss="poisson", max_iter=5), COUNT, "value", logarithm
    ),
    "gamma": scikit(make_pipeline(StandardScaler(), linear_model.GammaRegressor()), COUNT, "value", logarithm),
    "whole numbers": scikit(tree.DecisionTreeRegressor(random_state=0), COUNT, "value", "predict", ("joblib", "onnx")),
    "piped margins": scikit(
        make_pipeline(StandardScaler(), Classifier(objective="binary:logitraw", n_estimators=4, n_jobs=1)),
        TWO,
        "score",
        lambda model: model.predict(ROWS, output_margin=True),
    ),
    "piped catboost": scikit(
        make_pipeline(CatRegressor(4, verbose=0, thread_count=1, allow_writing_files=False)), MERIT, "value", "predict"
    ),
    "scorecard": Family(
        fitting(lambda: Scorecard(BinningProcess(list(ROWS), max_n_prebins=4), linear_model.LogisticRegression()), TWO),
        ("joblib",),
        told("probability", lambda card: card.decision_function(ROWS)),
    ),
    "statsmodels": stats(lambda: sm.OLS(MERIT, WITH_CONSTANT).fit(), WITH_CONSTANT),
    "statsmodels poisson": stats(
        lambda: sm.GLM(COUNT, WITH_CONSTANT, sm.families.Poisson()).fit(), WITH_CONSTANT, np.log
    ),
    "statsmodels formula": stats(
        lambda: smf.poisson("n ~ income + debt", ROWS.assign(n=COUNT)).fit(disp=0), ROWS, np.log
    ),
}


def saved_and_reloaded(model, form, folder):
    """Give the file's name, and the model as its library loads it again. Of an export, that is the model itself."""
    file = folder / f"model.{form.split()[0]}"
    if form == "joblib":
        joblib.dump(model, file)
        return file.name, joblib.load(file)
    if form == "skops":
        skops.io.dump(model, file)
    elif form == "txt":
        model.booster_.save_model(file)
    elif form.startswith("onnx"):
        options = {"onnx": None, "onnx plain": {"zipmap": False}, "onnx columns": {"zipmap": "columns"}}[form]
        exported = to_onnx(model, ROWS.to_numpy("float32"), options=options)
        exported.metadata_props.add(key="feature_names", value=ROWS.columns.to_series().to_json(orient="values"))
        file.write_bytes(exported.SerializeToString())
    else:
        model.save_model(str(file))
        model = type(model)()
        model.load_model(str(file))
    return file.name, model
