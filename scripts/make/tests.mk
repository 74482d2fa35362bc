.PHONY: test-fallback test-peers test-huge fuzz

# The route makes dozens of stock calls for each of ours, so its tests leave out the sweeps that are aimed at kernels.
# On few cores, MindSpore's asynchronous launch makes each such call several times slower.
# The route is the same Python on CPU and Ascend, so the two divide the cases of most tests (tests/shares.py).
# Only the kernels promise that an edge list and its CSR form round alike.
FALLBACK_CONTRACT := tests/contract -m "any_route or (eager and not large and not sweep)" \
  --whole=test_first_derivative --whole=test_a_sample_in_a_graph -k "not csr_form_give_the_same_bits"
FALLBACK_LAYERS := tests/layers -k "bad_input or (second_derivative and eager) or (compiles_once and gcn)"

test-fallback: build ## Run the contract's tests, and some of the layers', on the py_method route
	MS_OPS_GNN_ROUTE=py_method $(BLOCKING) $(PYTEST) --dist=worksteal $(FALLBACK_CONTRACT) --share=1/2
	MS_OPS_GNN_ROUTE=py_method $(BLOCKING) $(PYTEST) --dist=worksteal $(FALLBACK_LAYERS) --share=1/2

test-peers: build bench-env ## Compare ms_ops_gnn.compat with the real torch_scatter, and the layers with PyG
	MS_OPS_GNN_TEST_PEER_PYTHON=$(BENCH_PYTHON) $(PYTHON) -m pytest tests/peers $(PYTEST_ARGS)

test-huge: build ## Test arrays of more than 2^31 elements (needs 12 GiB)
	MS_OPS_GNN_TEST_HUGE=1 $(PYTHON) -m pytest tests/robustness/test_huge.py

fuzz: build ## Feed the primitives 100,000 random cases, most of them bad
	MS_OPS_GNN_TEST_FUZZ_CASES=100000 $(PYTHON) -m pytest tests/robustness/test_fuzz.py
