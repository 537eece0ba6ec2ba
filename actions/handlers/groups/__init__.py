"""Answers about a group of cases, or about everyone."""
