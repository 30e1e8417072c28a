"""Figures of results. `choose` picks them from the data's shape; `canvas` turns each into PNG or SVG."""
