"""The peers. These modules run in each peer's own environment, so they import nothing of the engine."""
