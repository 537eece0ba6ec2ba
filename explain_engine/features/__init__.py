"""The model's inputs: features and their values, coded as floats, and conditions on them."""
