"""The engine beside dice-ml, alibi, shap and lime."""
