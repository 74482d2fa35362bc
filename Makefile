# Every target does its own set-up, in $(VENV). `make help` lists them.
VENV ?= .venv
PYTHON := $(abspath $(VENV))/bin/python
JOBS ?= $(shell nproc)
export PATH := $(abspath $(VENV))/bin:$(PATH)

.DEFAULT_GOAL := help
.PHONY: help env generate build test lint format clean

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 20

env: $(VENV)/.ready
$(VENV)/.ready: requirements-dev.txt
	test -x $(PYTHON) || python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@

BUILD_DIR := build/python
CONFIGURE = cmake -S . -B $(BUILD_DIR) -G Ninja --log-level=WARNING -DPython_EXECUTABLE=$(PYTHON) $(CMAKE_ARGS)

generate: env ## Write each op's C++ struct from its op_def
	$(PYTHON) -m tools.generate

build: env ## Build the package in place, recompiling only what changed
	$(CONFIGURE)
	cmake --build $(BUILD_DIR) --parallel $(JOBS)
	cmake --install $(BUILD_DIR) --prefix ms_ops_gnn > /dev/null

# On few cores, MindSpore's spinning pipeline threads make each stock op several times slower. So only the tests that
# could meet a race with them run with that pipeline on.
ASYNC_TESTS := tests/test_traps.py tests/examples/test_docs.py tests/robustness tests/contract/test_modes.py
MODEL_TESTS := tests/layers tests/deployment
PYTEST = $(PYTHON) -m pytest --numprocesses=$(JOBS) $(PYTEST_ARGS)
BLOCKING := MS_DEV_LAUNCH_BLOCKING=1
TEST_PARTS := test-operators test-models test-async

.PHONY: $(TEST_PARTS)
test: $(TEST_PARTS) ## Run the CPU test suite

test-operators: build
	$(BLOCKING) $(PYTEST) --dist=worksteal $(addprefix --ignore=,tests/ascend $(ASYNC_TESTS) $(MODEL_TESTS))

test-models: build
	$(BLOCKING) $(PYTEST) --dist=worksteal $(MODEL_TESTS)

test-async: build
	$(PYTEST) --dist=worksteal $(ASYNC_TESTS)

CXX_FILES = $(shell find infer kernel tests benchmarks examples -name '*.h' -o -name '*.cc' -o -name '*.asc')

lint: build ## Check Python with ruff and mypy, and C++ with clang-format
	ruff check .
	ruff format --check .
	mypy
	@clang-format --dry-run --Werror $(CXX_FILES)

format: env ## Format Python and C++
	ruff check --fix-only .
	ruff format .
	@clang-format -i $(CXX_FILES)

clean: ## Remove what the build made
	rm -rf build dist *.egg-info ms_ops_gnn/*.so ms_ops_gnn/_generated

include $(wildcard scripts/make/*.mk)
