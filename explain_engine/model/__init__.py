"""The model as a black box: its outcomes, and the counting and budgeting of calls to it."""
