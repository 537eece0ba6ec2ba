"""What a message says and asks, as typed values."""
