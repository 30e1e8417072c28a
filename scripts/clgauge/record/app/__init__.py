"""Timing a real program, as the rows of the family `app/NAME`."""
