BENCH_VENV ?= .venv-bench
BENCH_PYTHON ?= $(BENCH_VENV)/bin/python
BENCH_ARGS ?=

.PHONY: bench-env bench

$(BENCH_VENV)/.ready: benchmarks/requirements.txt | build
	$(PYTHON) -m venv $(BENCH_VENV)
	$(BENCH_PYTHON) -m pip install --quiet -r benchmarks/requirements.txt
	$(BENCH_PYTHON) -m pip install --quiet --no-build-isolation torch-scatter==2.1.2
	touch $@

bench-env: $(BENCH_VENV)/.ready ## Install the peers in an environment of their own

bench: build bench-env ## Time the operators beside their peers (options: BENCH_ARGS=--help)
	$(BENCH_PYTHON) -m benchmarks $(BENCH_ARGS)
