"""Corpora and search engines: who occurs where, and beside whom."""
