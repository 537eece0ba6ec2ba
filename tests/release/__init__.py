"""What release 0.1.0 stored and offered, which every later release has to keep."""
