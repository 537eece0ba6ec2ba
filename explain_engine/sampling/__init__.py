"""Samplers choose the rows that the model is asked about."""
