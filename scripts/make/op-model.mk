OP_MODEL := build/op-model

.PHONY: test-op-model

# Unoptimised, for one instruction set and one chip, which builds in about a minute.
test-op-model: env ## Add an op that uses the whole op model to a copy of the tree, and test it on CPU and Ascend
	mkdir -p $(OP_MODEL)/tree
	find $(OP_MODEL)/tree -mindepth 1 -delete
	tar -c --exclude='*.so' --exclude=_generated --exclude=__pycache__ CMakeLists.txt pyproject.toml api_def cmake \
	  infer kernel ms_ops_gnn op_def tests tools -C tests/op_model/overlay . | tar -x -C $(OP_MODEL)/tree
	cd $(OP_MODEL)/tree && $(PYTHON) -m tools.generate && \
	  $(MODEL_CMAKE) -B ../build -DGNN_ISAS=baseline -DCMAKE_BUILD_TYPE=Unoptimised
	cmake --build $(OP_MODEL)/build --parallel $(JOBS) --target _C model_2201
	cmake --install $(OP_MODEL)/build --prefix $(OP_MODEL)/tree/ms_ops_gnn > /dev/null
	cd $(OP_MODEL)/tree && $(BLOCKING) $(PYTHON) -m pytest -q $(PYTEST_ARGS) tests/op_model/cases.py
	cd $(OP_MODEL)/tree && MS_OPS_GNN_MODEL_BUILD=../build $(call ON_BACKEND) tests/op_model/cases.py
