"""`clgauge bisect`: the search for the first bad one of installed drivers, or of commits."""
