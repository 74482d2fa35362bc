MODEL_BUILD := build/ascend-model
MODEL_CMAKE = $(CONFIGURE) -DGNN_ASCEND_MODEL=ON $(CMAKE_ARGS)
CLANG ?= clang++
NPU_REPORT ?= build/npu-report.md
NPU_TESTS ?= tests/contract tests/layers

.PHONY: ascend-model ascend-cpp ascend-cost sanitize-ascend lint-ascend clang test-npu ascend-kernels

# A pass on a chip is one process, so when nothing else is asked for, they run side by side.
ifeq ($(filter-out test-ascend% lint-ascend,$(or $(MAKECMDGOALS),help)),)
MAKEFLAGS += --jobs=$(JOBS) --output-sync
endif

ascend-model: env
	$(MODEL_CMAKE) -B $(MODEL_BUILD)
	cmake --build $(MODEL_BUILD) --parallel $(JOBS) --target model_modules model_tests

ascend-cpp: ascend-model
	cd $(MODEL_BUILD)/tests/ascend && ctest --output-on-failure

# GRAPH is an .npz file with edge_index, or the number of nodes of a synthetic graph.
ascend-cost: GRAPH ?= $(or $(wildcard ../shared/data/github.npz),8000)
ascend-cost: build ascend-model ## Price training steps on the model of both NPUs, beside stock: GRAPH=path.npz
	$(BLOCKING) PYTHONPATH=tests/ascend $(PYTHON) -m cost $(GRAPH) --out build/ascend-cost.json $(COST_ARGS)

sanitize-ascend: env
	for sanitizers in address,undefined thread; do \
	  folder=$(MODEL_BUILD)-$${sanitizers%%,*}; \
	  $(MODEL_CMAKE) -B $$folder -DGNN_SANITIZE=$$sanitizers && \
	  cmake --build $$folder --parallel $(JOBS) --target model_tests && \
	  (cd $$folder/tests/ascend && ctest --output-on-failure --parallel $(JOBS)) || exit 1; \
	done

lint-ascend: env clang
	CLANG=$(CLANG) $(PYTHON) $(PYTEST) --noconftest tests/ascend/lint/cases.py

clang:
	@if command -v $(CLANG) > /dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get > /dev/null; then \
	  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends clang > /dev/null; \
	else \
	  echo "$(CLANG) was not found. Install clang 14 or later (on Debian: sudo apt-get install clang), or set CLANG." >&2; \
	  exit 1; \
	fi

test-npu: env ## Build for this machine's NPU, test and time on it, and write build/npu-report.md
	PYTHONPATH=.$${PYTHONPATH:+:$$PYTHONPATH} $(PYTHON) tests/ascend/npu/report.py $(NPU_REPORT) $(PYTEST_ARGS) $(NPU_TESTS)

ascend-kernels: env
	$(CONFIGURE) -B $(BUILD_DIR) $(CMAKE_ARGS)
	cmake --build $(BUILD_DIR) --parallel $(JOBS) --target ascend_kernels
