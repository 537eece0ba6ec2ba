"""Answers the calls to a model from what was read of it, without a DataFrame or a pipeline in between."""
