"""The statistics and the verdicts. Nothing here reads a file or prints."""
