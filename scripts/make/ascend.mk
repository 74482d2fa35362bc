MODEL_BUILD := build/ascend-model
MODEL_CMAKE = cmake -S . -G Ninja --log-level=WARNING -DPython_EXECUTABLE=$(PYTHON) -DGNN_ASCEND_MODEL=ON $(CMAKE_ARGS)
# $(call ON_BACKEND,options of on_backend.py) is pytest on MindSpore's Ascend back end, over the stand-in runtime.
ON_BACKEND = $(PYTHON) tests/ascend/on_backend.py $(1) -m pytest -q -p no:cacheprovider $(PYTEST_ARGS)

IN_PARALLEL = $(MAKE) --no-print-directory --jobs=$(JOBS) --output-sync --old-file=build --old-file=ascend-model

# ASCEND_TESTS=eager adds the tests with large inputs.
ASCEND_TESTS ?= eager and not large
# Any ascend-contract-CHIP-CORES is a target. The C++ tests try each chip with many numbers of cores.
ASCEND_CONTRACT_RUNS ?= ascend-contract-2201-48 ascend-contract-3510-3
# The chips divide the cases of each test (tests/shares.py), but for those where their arithmetic may differ.
SHARE_2201 := --share=1/2
SHARE_3510 := --share=2/2
ON_EACH_CHIP := $(addprefix --whole=,test_special_values.py test_extreme_std.py test_every_dtype)
# What MindSpore's front end does alike for every device is sampled here, and covered by `make test`.
# The compiler's side is the same for both chips, so they divide it too.
COMPILED_ON_3510 := GRAPH_MODE-ops or other_dtypes or float_gradients or zero_sizes
COMPILED_2201 := -m "not eager and not large" tests/contract \
  -k "not (dynamic_rank or (follows_new_values and not trace) or (capture_mode and method) or fullgraph \
      or $(COMPILED_ON_3510))"
COMPILED_3510 := tests/contract/test_modes.py -k "$(COMPILED_ON_3510)"
ifeq ($(MS_OPS_GNN_TEST_IN_FULL),1)
COMPILED_2201 := -m "not eager and not large" tests/contract
COMPILED_3510 := $(COMPILED_2201)
endif
# One test compiles every kind of layer. Of the others' cases, which `make test` has too, a chip takes a third.
LAYERS_2201 := -m "not large" tests/layers --share=1/3 --whole=test_one_compiled_step \
  -k "not ((vmap and not all) or (each_example and not gat) or (O2-compiled and not gat))"
LAYERS_3510 := tests/layers -k "another_dtype or any_small_graph or (second_derivatives and eager)" --share=2/3
# The glue is one build for both chips, so the second takes only the tests of it that reach kernels.
GLUE_2201 := tests/ascend/glue
GLUE_3510 := $(addprefix tests/ascend/glue/test_,counts.py kernel_mods.py training.py)
BACKEND_RUNS := $(foreach chip,2201 3510,$(foreach part,layers compiled glue,ascend-$(part)-$(chip)))
ASCEND_RUNS = $(BACKEND_RUNS) ascend-tools $(ASCEND_CONTRACT_RUNS) ascend-faults ascend-cpp

.PHONY: ascend-model ascend-kernels test-ascend test-ascend-backend test-fallback-ascend ascend-counts sanitize-ascend \
        test-ascend-all test-npu ascend-cpp ascend-tools ascend-glue ascend-faults $(BACKEND_RUNS)

ascend-model: env
	$(MODEL_CMAKE) -B $(MODEL_BUILD)
	cmake --build $(MODEL_BUILD) --parallel $(JOBS) --target model_modules model_tests

test-ascend: build ascend-model ## Test the Ascend kernels on the host model, the model itself, and the build
	$(IN_PARALLEL) ascend-cpp ascend-tools $(ASCEND_CONTRACT_RUNS) ascend-faults

test-ascend-backend: build ascend-model ## Test on MindSpore's Ascend back end, over a stand-in CANN runtime: both chips
	$(IN_PARALLEL) $(ASCEND_CONTRACT_RUNS) $(BACKEND_RUNS)

test-ascend-all: build ascend-model ## Run test-ascend and test-ascend-backend together, and what they share once
	$(IN_PARALLEL) $(ASCEND_RUNS)

WITHOUT_KERNELS = $(BLOCKING) $(call ON_BACKEND,--no-kernels) --legacy-kernel=UnsortedSegmentMax \
                  --numprocesses=$(JOBS) --dist=worksteal

test-fallback-ascend: build ascend-model ## Test the py_method route there, as a package built without a toolkit takes it
	$(WITHOUT_KERNELS) $(FALLBACK_CONTRACT) --share=2/2
	$(WITHOUT_KERNELS) $(FALLBACK_LAYERS) --share=2/2
	$(WITHOUT_KERNELS) tests/contract/test_every_function.py::test_every_dtype tests/ascend/glue/test_training.py \
	  tests/ascend/glue/test_ge.py tests/ascend/glue/test_kernel_mods.py::test_float64_is_refused

$(BACKEND_RUNS) ascend-cpp ascend-tools ascend-faults: build ascend-model

ascend-cpp:
	cd $(MODEL_BUILD)/tests/ascend && ctest --output-on-failure

ascend-tools:
	$(PYTHON) -m pytest -q -p no:cacheprovider $(PYTEST_ARGS) tests/ascend

ascend-contract-%: build ascend-model
	$(BLOCKING) $(call ON_BACKEND,--chip $(subst -, --cores ,$*)) -m "$(ASCEND_TESTS)" tests/contract \
	  $(SHARE_$(firstword $(subst -, ,$*))) $(ON_EACH_CHIP)

ascend-compiled-2201 ascend-compiled-3510: ascend-compiled-%:
	$(BLOCKING) $(call ON_BACKEND,--chip $*) $(COMPILED_$*)

ascend-layers-2201 ascend-layers-3510: ascend-layers-%:
	$(BLOCKING) $(call ON_BACKEND,--chip $*) $(LAYERS_$*)

# MindSpore's pipeline threads spin, which triples the time of a run. Only the glue's tests, which need them, have them.
ascend-glue: ascend-glue-2201 ascend-glue-3510
ascend-glue-2201 ascend-glue-3510: ascend-glue-%:
	MS_DEV_LAUNCH_BLOCKING=0 $(call ON_BACKEND,--chip $*) $(GLUE_$*) tests/robustness/test_fuzz.py \
	  $(SHARE_$*) --whole=glue/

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

NPU_REPORT ?= build/npu-report.md
NPU_TESTS ?= tests/contract tests/layers

test-npu: env ## Build for this machine's NPU, test and time on it, and write build/npu-report.md
	PYTHONPATH=.$${PYTHONPATH:+:$$PYTHONPATH} $(PYTHON) tests/ascend/npu/report.py $(NPU_REPORT) $(PYTEST_ARGS) $(NPU_TESTS)

ascend-kernels: env
	$(CONFIGURE)
	cmake --build $(BUILD_DIR) --parallel $(JOBS) --target ascend_kernels
