"""Measures holdform beside its peers, on the same bytes in one run. Start it with `make bench`."""
