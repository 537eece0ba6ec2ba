"""Written notices of decisions."""
