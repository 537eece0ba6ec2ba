"""A system's cases: their features, ids, values and recorded decisions, and what may be shown of them."""
