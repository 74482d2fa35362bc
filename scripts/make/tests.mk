# How pytest is run on each device, and the tests that are no pass of tests/passes.mk.
BLOCKING := MS_DEV_LAUNCH_BLOCKING=1
PIPELINED := MS_DEV_LAUNCH_BLOCKING=0
PYTEST = -m pytest -q -p no:cacheprovider $(PYTEST_ARGS)
IN_PARALLEL = $(if $(filter-out 1,$(JOBS)),--numprocesses=$(JOBS) --dist=worksteal)
ON_CPU = $(PYTHON) $(PYTEST) $(IN_PARALLEL)
# MindSpore's Ascend back end, over the stand-in runtime.
ON_CHIP = $(PYTHON) tests/ascend/on_backend.py --chip $(1) $(PYTEST)
ON_BARE = $(call ON_CHIP,2201 --no-kernels) --legacy-kernel=UnsortedSegmentMax $(IN_PARALLEL)
# $(call copy,PATHS,FOLDER) makes a tree that has nothing of the package that is built in place.
copy = rm -rf $(2) && mkdir -p $(2) && tar -c --exclude='*.so' --exclude=_generated --exclude=__pycache__ $(1) | tar -xC $(2)

.PHONY: test-peers test-huge fuzz test-op-model test-install

test-peers: build bench-env
	MS_OPS_GNN_TEST_PEER_PYTHON=$(BENCH_PYTHON) $(PYTHON) $(PYTEST) tests/peers

test-huge: build
	MS_OPS_GNN_TEST_HUGE=1 $(PYTHON) $(PYTEST) tests/robustness/test_huge.py

fuzz: build
	MS_OPS_GNN_TEST_FUZZ_CASES=100000 $(PYTHON) $(PYTEST) tests/robustness/test_fuzz.py

test-install: env
	scripts/check_install.sh $(PYTHON)

OP_MODEL := build/op-model
OP_MODEL_SOURCES := CMakeLists.txt pyproject.toml api_def cmake infer kernel ms_ops_gnn op_def tests tools

# Unoptimised, for one instruction set and one chip, which builds in about a minute.
test-op-model: env
	$(call copy,$(OP_MODEL_SOURCES) -C tests/op_model/overlay .,$(OP_MODEL)/tree)
	cd $(OP_MODEL)/tree && $(PYTHON) -m tools.generate && \
	  $(MODEL_CMAKE) -B ../build -DGNN_ISAS=baseline -DCMAKE_BUILD_TYPE=Unoptimised
	cmake --build $(OP_MODEL)/build --parallel $(JOBS) --target _C model_2201
	cmake --install $(OP_MODEL)/build --prefix $(OP_MODEL)/tree/ms_ops_gnn > /dev/null
	cd $(OP_MODEL)/tree && $(BLOCKING) $(PYTHON) $(PYTEST) tests/op_model/cases.py
	cd $(OP_MODEL)/tree && MS_OPS_GNN_MODEL_BUILD=../build $(call ON_CHIP,2201) tests/op_model/cases.py
