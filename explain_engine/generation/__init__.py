"""Generators turn samples, and the model's answers on them, into an explanation."""
