"""The widget's charts as images, for platforms that run no script."""
