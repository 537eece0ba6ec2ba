"""Named methods, each a sampler and a generator."""
