BENCH_VENV ?= .venv-bench
BENCH_PYTHON ?= $(BENCH_VENV)/bin/python
BENCH_ARGS ?=
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))

.PHONY: bench-env bench

# The package is built once, so the peers get the version of Python that built it.
$(BENCH_VENV)/.conda: benchmarks/conda-requirements.txt | env
	@test -n "$(CONDA)" || { echo "The peers come from conda-forge: install micromamba, mamba or conda." >&2; exit 1; }
	$(CONDA) $(if $(wildcard $(BENCH_VENV)/conda-meta),install,create) --yes --quiet --prefix $(abspath $(BENCH_VENV)) \
	  --override-channels --channel conda-forge --file $< \
	  python=$$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_python_version())')
	touch $@

$(BENCH_VENV)/.ready: benchmarks/requirements.txt $(BENCH_VENV)/.conda
	$(BENCH_PYTHON) -m pip install --quiet -r $<
	touch $@

bench-env: $(BENCH_VENV)/.ready ## Install the peers in an environment of their own (needs micromamba, mamba or conda)

bench: build bench-env ## Time the operators and whole steps beside their peers (options: BENCH_ARGS=--help)
	$(BENCH_PYTHON) -m benchmarks $(BENCH_ARGS)
