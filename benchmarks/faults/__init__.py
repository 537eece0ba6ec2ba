"""Fifty conversations at once, while each part of the service fails in turn."""
