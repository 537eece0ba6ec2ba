"""Decision trees that mimic the model."""
