"""Loads a model and answers for it, in Askwhy's process or in one of its own.

These modules also run in an operator's environment, with its older Python and libraries. They import each other
relatively, and of Askwhy only `explain_engine.reading`, since an operator's own module may be called `actions`.
"""
