"""Printing what the analysis found, as text, Markdown, JSON, CSV or JUnit XML."""
