"""What operators run outside any conversation."""
