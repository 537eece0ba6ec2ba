"""Looks inside the models of known libraries.

These modules also run in an operator's own environment. So they import only each other, the engine's errors, and
NumPy and pandas in any release since 2021, and tell a model's library by its name.
"""
