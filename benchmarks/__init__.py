"""Speed and accuracy, measured and written into the docs."""
