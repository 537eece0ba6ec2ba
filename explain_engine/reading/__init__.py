"""Looks inside the models of known libraries.

These modules also run in an operator's own environment. So they import only NumPy, pandas and each other, in any
release since 2021, and tell a model's library by its name.
"""
