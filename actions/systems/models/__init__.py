"""An operator's model, wherever it is, as one classifier of a person's features."""
