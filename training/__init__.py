"""Trains the parser from the examples. Only this needs PyTorch, and it is no part of an installed Askwhy."""
