.PHONY: test-cpp sanitize test-aarch64 test-install

# $(call native,FOLDER,CMAKE OPTIONS): builds tests/cpp without Python and runs it on each instruction set.
define native
cmake -S . -B build/$(1) -G Ninja --log-level=WARNING -DWITH_PYTHON=OFF -DGNN_BUILD_TESTS=ON -DGNN_WERROR=ON $(2)
cmake --build build/$(1) --parallel $(JOBS)
ctest --test-dir build/$(1) --output-on-failure --parallel $(JOBS)
endef

test-cpp: env ## Test the C++ library, then install it and build a program against it
	$(call native,cpp,$(CPP_ARGS))
	cmake --install build/cpp --prefix build/cpp/prefix > /dev/null
	cmake -S tests/cpp/consumer -B build/cpp/consumer -G Ninja -DCMAKE_PREFIX_PATH=$(abspath build/cpp/prefix)
	cmake --build build/cpp/consumer
	build/cpp/consumer/consumer

# Instrumented kernels are slow to compile, so this takes the widest instruction set that most machines have.
SANITIZE_ARGS ?= -DGNN_ISAS=$(if $(shell grep -m1 -w avx2 /proc/cpuinfo),avx2,baseline) -DCMAKE_BUILD_TYPE=Debug \
                 "-DCMAKE_CXX_FLAGS_DEBUG=-O1 -g1"

sanitize: env ## Run the CPU kernels under AddressSanitizer, UBSan and ThreadSanitizer
	$(call native,asan,-DGNN_SANITIZE=address$(comma)undefined $(SANITIZE_ARGS))
	$(call native,tsan,-DGNN_SANITIZE=thread $(SANITIZE_ARGS))
comma := ,

test-aarch64: env ## Cross-compile the CPU kernels and test them, NEON included, under qemu-user
	@command -v aarch64-linux-gnu-g++ > /dev/null && command -v qemu-aarch64 > /dev/null || \
	  { echo "This needs a cross-compiler and qemu. On Debian: apt-get install g++-aarch64-linux-gnu qemu-user"; exit 1; }
	$(call native,aarch64,--toolchain $(abspath cmake/aarch64.cmake))

test-install: env ## Install the wheel, the sdist and the git repository into clean environments, and check each
	scripts/check_install.sh $(PYTHON)
