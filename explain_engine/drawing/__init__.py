"""Explanations as HTML, for a notebook."""
