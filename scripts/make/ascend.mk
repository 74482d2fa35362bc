MODEL_BUILD := build/ascend-model
MODEL_CMAKE = cmake -S . -G Ninja --log-level=WARNING -DPython_EXECUTABLE=$(PYTHON) -DGNN_ASCEND_MODEL=ON $(CMAKE_ARGS)
# $(call ON_BACKEND,options of on_backend.py) is pytest on MindSpore's Ascend back end, over the stand-in runtime.
ON_BACKEND = $(PYTHON) tests/ascend/on_backend.py $(1) -m pytest -q -p no:cacheprovider $(PYTEST_ARGS)

# ASCEND_TESTS=eager adds the tests with large inputs.
ASCEND_TESTS ?= eager and not large
ASCEND_CONTRACT_RUNS := $(foreach chip,2201 3510,$(foreach cores,48 3 1,ascend-contract-$(chip)-$(cores)))
ASCEND_RUNS := ascend-cpp ascend-tools $(ASCEND_CONTRACT_RUNS) ascend-glue ascend-faults

.PHONY: ascend-model test-ascend ascend-counts sanitize-ascend test-npu $(ASCEND_RUNS)

ascend-model: env
	$(MODEL_CMAKE) -B $(MODEL_BUILD)
	cmake --build $(MODEL_BUILD) --parallel $(JOBS) --target model_modules model_tests

test-ascend: build ascend-model ## Test the Ascend kernels on the host model: both chips, 1, 3 and 48 cores
	$(MAKE) --no-print-directory --jobs=$(JOBS) --output-sync $(ASCEND_RUNS)

ascend-cpp:
	cd $(MODEL_BUILD)/tests/ascend && ctest --output-on-failure

ascend-tools:
	$(PYTHON) -m pytest -q -p no:cacheprovider $(PYTEST_ARGS) tests/ascend

# MindSpore's pipeline threads spin, which triples the time of these runs. ascend-glue runs with them.
$(ASCEND_CONTRACT_RUNS): ascend-contract-%:
	MS_DEV_LAUNCH_BLOCKING=1 $(call ON_BACKEND,--chip $(subst -, --cores ,$*)) -m "$(ASCEND_TESTS)" tests/contract

ascend-glue:
	$(ON_BACKEND) tests/ascend/glue

ascend-faults:
	$(call ON_BACKEND,--chip faulty) -o "pythonpath=. tests tests/contract" tests/ascend/faults

ascend-counts: build ascend-model ## Print the bytes moved and the balance that the model counts
	for chip in 2201 3510; do $(call ON_BACKEND,--chip $$chip) -s tests/ascend/glue/test_counts.py || exit 1; done

sanitize-ascend: env ## Run the model's and the kernels' C++ tests under ASan with UBSan, and under TSan
	for sanitizers in address,undefined thread; do \
	  folder=$(MODEL_BUILD)-$${sanitizers%%,*}; \
	  $(MODEL_CMAKE) -B $$folder -DGNN_SANITIZE=$$sanitizers && \
	  cmake --build $$folder --parallel $(JOBS) --target model_tests && \
	  (cd $$folder/tests/ascend && ctest --output-on-failure --parallel $(JOBS)) || exit 1; \
	done

test-npu: export WITH_ASCEND := ON
test-npu: build ## Build for this machine's NPU and run the contract's tests on it
	MS_OPS_GNN_TEST_DEVICE=Ascend MS_OPS_GNN_TEST_SKIP_DTYPES=float64 MS_OPS_GNN_ASCEND_ERRORS=immediate \
	  $(PYTHON) -m pytest -W "error:ms_ops_gnn is taking its slow route" $(PYTEST_ARGS) tests/contract
