MINDSPORE_VERSIONS ?= $(shell sed -n '/^TESTED/s/[^0-9. ]//gp' tools/find_mindspore.py)
# Holds a virtual environment for each version, named for it. One that is there already is used as it is.
VERSION_ENVS ?= build/versions/envs
# Any part of: cpu ascend
VERSION_DEVICES ?= cpu ascend

VERSION_BUILD := build/versions/cmake
# A copy of the checkout, so that neither the tests nor their child processes see the package that is built in place.
VERSION_TREE = build/versions/$*
DEV_MINDSPORE = $(shell sed -n 's/^mindspore==//p' requirements-dev.txt)
version_python = $(if $(filter $(1),$(DEV_MINDSPORE)),$(PYTHON),$(abspath $(VERSION_ENVS))/$(1)/bin/python)
VERSION_PYTHON = $(call version_python,$*)

.PHONY: test-versions

# One at a time, because they share a build folder. That is what compiles the kernels only once.
test-versions: env ## Build for each supported MindSpore and run a sample of the tests, on CPU and the Ascend stand-in
	@failed=; for version in $(MINDSPORE_VERSIONS); do \
	  $(MAKE) --no-print-directory --jobs=1 --keep-going $(VERSION_DEVICES:%=version-%-$$version) || failed="$$failed $$version"; \
	done; test -z "$$failed" || { echo "Failed on MindSpore$$failed"; exit 1; }

version-env-%: env
	test -x $(VERSION_PYTHON) || { folder=$(VERSION_ENVS)/$*; $(PYTHON) -m venv $$folder && \
	  $$folder/bin/python -m pip install --quiet --disable-pip-version-check --no-compile mindspore==$* "numpy<2" \
	    hypothesis pytest pytest-xdist pyyaml || { rm -rf $$folder; exit 1; }; }

version-build-%: version-env-%
	cmake -S . -B $(VERSION_BUILD) -G Ninja --log-level=WARNING -DPython_EXECUTABLE=$(VERSION_PYTHON) -DGNN_WERROR=ON \
	  -DGNN_ISAS=baseline "-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG" -DGNN_ASCEND_MODEL=ON $(CMAKE_ARGS)
	cmake --build $(VERSION_BUILD) --parallel $(JOBS) --target _C $(if $(filter ascend,$(VERSION_DEVICES)),model_2201)
	rm -rf $(VERSION_TREE) && mkdir $(VERSION_TREE)
	tar -c --exclude='*.so' --exclude=_generated --exclude=__pycache__ ms_ops_gnn tests tools pyproject.toml | tar -xC $(VERSION_TREE)
	cmake --install $(VERSION_BUILD) --prefix $(VERSION_TREE)/ms_ops_gnn > /dev/null
