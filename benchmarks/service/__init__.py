"""The speed and memory of the running service, each as a ratio of two things measured in one run."""
