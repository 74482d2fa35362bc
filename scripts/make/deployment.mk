.PHONY: test-transforms

test-transforms: build ## Test vmap, jvp, vjp, amp and recompute on every call, not a sample (slow)
	MS_OPS_GNN_TEST_EVERY_CALL=1 $(PYTHON) -m pytest tests/deployment --numprocesses=$(JOBS) $(PYTEST_ARGS)
