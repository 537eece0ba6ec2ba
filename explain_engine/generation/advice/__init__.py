"""Counterfactuals: which changes are allowed, how they are searched, and which of them make the best advice."""
