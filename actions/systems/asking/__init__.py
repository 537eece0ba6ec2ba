"""What is asked of a system's model and of the engine, and the cache of their answers."""
