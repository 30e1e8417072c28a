"""Record, compare and plot the results of `bench`."""

__version__ = "0.2.0"
