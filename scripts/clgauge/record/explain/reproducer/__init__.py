"""Writing `repro.c`. The C files here are a library, of which each reproducer gets what it uses."""
