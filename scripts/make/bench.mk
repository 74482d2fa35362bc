BENCH_VENV ?= .venv-bench
BENCH_PYTHON ?= $(BENCH_VENV)/bin/python
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))

.PHONY: bench-env bench

# Conda cannot install into a virtual environment that is there already.
USES_CONDA = $(and $(CONDA),$(if $(wildcard $(BENCH_VENV)/pyvenv.cfg),,yes))

# The package is built once, so the peers get the version of Python that built it.
$(BENCH_VENV)/.torch: benchmarks/conda-requirements.txt | env
ifneq ($(USES_CONDA),)
	$(CONDA) $(if $(wildcard $(BENCH_VENV)/conda-meta),install,create) --yes --quiet --prefix $(abspath $(BENCH_VENV)) \
	  --override-channels --channel conda-forge --file $< \
	  python=$$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_python_version())')
else
	@echo "pyg-lib, torch_cluster and torch_sparse are left out: they need conda, and a new $(BENCH_VENV)." >&2
	$(PYTHON) -m venv $(BENCH_VENV)
	$(BENCH_PYTHON) -m pip install --quiet "numpy<2" scipy torch==2.13.0 ninja setuptools wheel
	$(BENCH_PYTHON) -m pip install --quiet --no-build-isolation torch-scatter==2.1.2
endif
	touch $@

$(BENCH_VENV)/.ready: benchmarks/requirements.txt $(BENCH_VENV)/.torch
	$(BENCH_PYTHON) -m pip install --quiet -r $<
	touch $@

bench-env: $(BENCH_VENV)/.ready

bench: build bench-env ## Time the operators and whole steps beside their peers (options: BENCH_ARGS=--help)
	$(BENCH_PYTHON) -m benchmarks $(BENCH_ARGS)
