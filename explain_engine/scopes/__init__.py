"""What a question is about: the population of rows or texts, and the point or group in it."""
