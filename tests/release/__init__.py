"""What each release stored, which every later one has to open, and the public surface of the last release."""
