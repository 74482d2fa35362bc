# The builds come first, and then the longest runs, so that no core waits for the end of another's.
CI_RUNS = build sanitize-address ascend-model test-op-model lint-ascend lint test-baseline $(TEST_PARTS) \
          test-fallback-ascend test-fallback $(ASCEND_RUNS)

.PHONY: ci ci-full

ci: env clang ## Run what CI runs, as two streams that each take half of the cores
	$(MAKE) --no-print-directory --jobs=2 --output-sync JOBS=$$((($(JOBS) + 1) / 2)) $(CI_RUNS)

ci-full: ## The same, with every case in each of the passes that divide them
	MS_OPS_GNN_TEST_IN_FULL=1 $(MAKE) --no-print-directory ci
