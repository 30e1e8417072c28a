"""`clgauge explain`: where one row's time went on two drivers, and a reproducer for their vendor."""
