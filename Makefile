# Every target does its own set-up, in $(VENV). `make help` lists the usual ones, and CONTRIBUTING.md the others.
VENV ?= .venv
PYTHON := $(abspath $(VENV))/bin/python
JOBS ?= $(shell nproc)
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: help env generate build test ci lint format clean

help:
	@grep -hE '^[a-z0-9 -]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 28
	@echo "An example takes its options as ARGS=--help. CONTRIBUTING.md has the further checks for each kind of change."

env: $(VENV)/.ready
$(VENV)/.ready: requirements-dev.txt
	test -x $(PYTHON) || python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@

BUILD_DIR := build/python
CONFIGURE = cmake -S . -G Ninja --log-level=WARNING -DPython_EXECUTABLE=$(PYTHON)

build: env ## Build the package in place, recompiling only what changed
	$(CONFIGURE) -B $(BUILD_DIR) $(CMAKE_ARGS)
	cmake --build $(BUILD_DIR) --parallel $(JOBS)
	cmake --install $(BUILD_DIR) --prefix ms_ops_gnn > /dev/null

generate: env ## Write each op's C++ struct from its op_def
	$(PYTHON) -m tools.generate

test: ## Run the CPU test suite

ci: ## Run that and every other check of CI
	JOBS=$(JOBS) .ci/run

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

include $(wildcard scripts/make/*.mk) tests/passes.mk
