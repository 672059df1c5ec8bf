"""Files, tables, progress, settings and downloads."""
