"""Recording: steering `bench` through fresh processes, and storing what they measured."""
