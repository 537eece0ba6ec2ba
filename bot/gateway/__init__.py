"""The way in: who is this, is the message within limits, and has it been answered before."""
