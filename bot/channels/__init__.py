"""Chat platforms, each switched on by its settings."""
