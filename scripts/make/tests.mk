.PHONY: test-fallback test-peers test-huge fuzz

# The route makes dozens of stock calls for each of ours, so its tests leave out the sweeps that are aimed at kernels.
# On few cores, MindSpore's asynchronous launch makes each such call several times slower.
test-fallback: build ## Run the contract tests on the py_method route
	MS_OPS_GNN_ROUTE=py_method MS_DEV_LAUNCH_BLOCKING=1 $(PYTHON) -m pytest tests/contract \
		-m "any_route or (eager and not large and not sweep)" --numprocesses=$(JOBS) --dist=worksteal $(PYTEST_ARGS)

test-peers: build bench-env ## Compare ms_ops_gnn.compat with the real torch_scatter
	MS_OPS_GNN_TEST_PEER_PYTHON=$(BENCH_PYTHON) $(PYTHON) -m pytest tests/peers

test-huge: build ## Test arrays of more than 2^31 elements (needs 12 GiB)
	MS_OPS_GNN_TEST_HUGE=1 $(PYTHON) -m pytest tests/robustness/test_huge.py

fuzz: build ## Feed the primitives 100,000 random cases, most of them bad
	MS_OPS_GNN_TEST_FUZZ_CASES=100000 $(PYTHON) -m pytest tests/robustness/test_fuzz.py
