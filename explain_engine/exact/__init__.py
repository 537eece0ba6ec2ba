"""Exact Shapley values, for a model that can be read."""
