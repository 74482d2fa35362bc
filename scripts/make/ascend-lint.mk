CLANG ?= clang++

.PHONY: lint-ascend clang

lint-ascend: env clang ## Compile the Ascend kernels with clang, split into host and device code, for both chips
	CLANG=$(CLANG) $(PYTHON) -m pytest -q --noconftest -p no:cacheprovider $(PYTEST_ARGS) tests/ascend/lint/cases.py

clang:
	@if command -v $(CLANG) > /dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get > /dev/null; then \
	  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends clang > /dev/null; \
	else \
	  echo "$(CLANG) was not found. Install clang 14 or later (on Debian: sudo apt-get install clang), or set CLANG." >&2; \
	  exit 1; \
	fi
