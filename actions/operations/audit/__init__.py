"""The audit of a model as a whole: one page, and the same as JSON."""
