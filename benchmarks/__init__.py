"""Times ms_ops_gnn beside its peers and the streaming limit. Run `make bench`, or `python -m benchmarks --help`."""
