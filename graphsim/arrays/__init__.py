"""Ragged and sparse rows, kernels, and the file format."""
