"""A first description, drafted from a table and a model."""
