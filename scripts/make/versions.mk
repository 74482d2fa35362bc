MINDSPORE_VERSIONS ?= $(shell sed -n '/^TESTED/s/[^0-9. ]//gp' tools/find_mindspore.py)
# Holds a virtual environment for each version, named for it. One that is there already is used as it is.
VERSION_ENVS ?= build/versions/envs
# Any part of: cpu ascend
VERSION_DEVICES ?= cpu ascend

VERSION_BUILD := build/versions/cmake
# A copy of the checkout, so that neither the tests nor their child processes see the package that is built in place.
VERSION_TREE = build/versions/$*
DEV_MINDSPORE = $(shell sed -n 's/^mindspore==//p' requirements-dev.txt)
VERSION_PYTHON = $(if $(filter $*,$(DEV_MINDSPORE)),$(PYTHON),$(abspath $(VERSION_ENVS))/$*/bin/python)

.PHONY: test-versions

# One at a time, because they share a build folder. That is what compiles the kernels only once.
test-versions: env
	@failed=; for version in $(MINDSPORE_VERSIONS); do \
	  $(MAKE) --no-print-directory --jobs=1 --keep-going $(VERSION_DEVICES:%=version-%-$$version) \
	    || failed="$$failed $$version"; \
	done; test -z "$$failed" || { echo "Failed on MindSpore$$failed"; exit 1; }

version-env-%: env
	test -x $(VERSION_PYTHON) || { folder=$(VERSION_ENVS)/$*; $(PYTHON) -m venv $$folder && \
	  $$folder/bin/python -m pip install --quiet --disable-pip-version-check --no-compile mindspore==$* "numpy<2" \
	    hypothesis pytest pytest-xdist pyyaml scipy || { rm -rf $$folder; exit 1; }; }

version-build-%: version-env-%
	cmake -S . -B $(VERSION_BUILD) -G Ninja --log-level=WARNING -DPython_EXECUTABLE=$(VERSION_PYTHON) -DGNN_WERROR=ON \
	  -DGNN_ISAS=baseline "-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG" -DGNN_ASCEND_MODEL=ON $(CMAKE_ARGS)
	cmake --build $(VERSION_BUILD) --parallel $(JOBS) --target _C $(if $(filter ascend,$(VERSION_DEVICES)),model_2201)
	$(call copy,ms_ops_gnn tests tools pyproject.toml,$(VERSION_TREE))
	cmake --install $(VERSION_BUILD) --prefix $(VERSION_TREE)/ms_ops_gnn > /dev/null

# Above all, whatever rests on MindSpore's private parts: the tape, Tensor methods, errors, and values read in a graph.
VERSION_TESTS ?= tests/install/test_versions.py tests/test_traps.py tests/methods/test_method_spellings.py \
  tests/methods/test_bystanders.py tests/hooks tests/layers/test_learned_graph.py tests/cells/test_dropout.py \
  tests/compat/test_compat.py::test_out_may_be_a_view \
  tests/robustness/test_recovery.py -k "not says_how_to_go_on" \
  $(addprefix tests/contract/test_,gradients.py literal_cases.py errors.py sampling.py \
    graph_errors.py::test_refused_at_compile_time graph_shapes.py::test_a_sample_with_dynamic_shapes \
    modes.py::test_pynative modes.py::test_a_sample_in_a_graph[jit] modes.py::test_second_derivatives_in_graph_mode) \
  $(addprefix tests/layers/test_layer_,grid.py::test_an_eager_second_derivative_survives_views_around_a_layer \
    grid.py::test_a_long_row_is_normalised_under_to_float values.py::test_on_edge_index) \
  $(addprefix tests/deployment/test_,transforms.py::test_vjp export.py::test_a_released_file_still_runs \
    vmap.py::test_grad_of_vmap)
VERSION_ASCEND_TESTS ?= $(addprefix tests/ascend/glue/test_,kernel_mods.py status.py training.py) \
  tests/contract/test_gradients.py::test_first_derivative tests/test_traps.py::test_a_view_keeps_its_history
VERSION_PYTEST = $(PYTEST) -m "not large and not sweep"
# With no bytecode, MindSpore takes several times as long to import, in each of many processes.
IN_VERSION_TREE = cd $(VERSION_TREE) && PYTHONDONTWRITEBYTECODE= PYTHONPYCACHEPREFIX=$(abspath build/versions/bytecode)

version-cpu-%: version-build-%
	$(IN_VERSION_TREE) $(BLOCKING) $(VERSION_PYTHON) $(VERSION_PYTEST) $(IN_PARALLEL) $(VERSION_TESTS)

version-ascend-%: version-build-%
	$(IN_VERSION_TREE) $(PIPELINED) MS_OPS_GNN_MODEL_BUILD=$(abspath $(VERSION_BUILD)) \
	  $(VERSION_PYTHON) tests/ascend/on_backend.py $(VERSION_PYTEST) $(VERSION_ASCEND_TESTS)
