"""Reading result files, and what the names in them mean."""
