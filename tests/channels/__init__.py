"""A package, so that its service is stopped as soon as its tests are over."""
