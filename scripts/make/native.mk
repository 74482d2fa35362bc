.PHONY: test-cpp test-baseline test-old-x86 test-avx512-emulated test-aarch64 sanitize sanitize-address sanitize-thread

comma := ,
# Emulation is slow, so it takes this share of each test's seeds.
QEMU_ROUNDS ?= 0.25

# $(call native,FOLDER,CMAKE OPTIONS): builds tests/cpp without Python and runs it on each instruction set.
define native
cmake -S . -B build/$(1) -G Ninja --log-level=WARNING -DWITH_PYTHON=OFF -DGNN_BUILD_TESTS=ON -DGNN_WERROR=ON $(2)
cmake --build build/$(1) --parallel $(JOBS)
ctest --test-dir build/$(1) --output-on-failure --parallel $(JOBS)
endef

# $(call require,PROGRAM,DEBIAN PACKAGE)
require = @command -v $(1) > /dev/null || { echo "This needs $(1). On Debian: apt-get install $(2)"; exit 1; }

test-cpp: env
	$(call native,cpp,$(CPP_ARGS))
	cmake --install build/cpp --prefix build/cpp/prefix > /dev/null
	cmake -S tests/cpp/consumer -B build/cpp/consumer -G Ninja -DCMAKE_PREFIX_PATH=$(abspath build/cpp/prefix)
	cmake --build build/cpp/consumer
	build/cpp/consumer/consumer

# No AVX code of the package's build can be reached on a CPU without it.
test-baseline: build
	if [ "$$(uname -m)" = x86_64 ]; then tests/cpp/check_shared_code.sh $(BUILD_DIR); fi

test-old-x86: test-cpp
	$(call require,qemu-x86_64,qemu-user)
	qemu-x86_64 -cpu Nehalem build/cpp/tests/cpp/cpu_tests $(QEMU_ROUNDS) -ThreadsAfterFork
	qemu-x86_64 -cpu Haswell,check=off build/cpp/tests/cpp/cpu_tests $(QEMU_ROUNDS) -ThreadsAfterFork

test-avx512-emulated: env
	$(call native,avx512-emulated,-DGNN_ISAS=avx512 -DGNN_EMULATE_AVX512=ON -DCMAKE_CXX_FLAGS_RELEASE=-O0)

test-aarch64: env
	$(call require,aarch64-linux-gnu-g++,g++-aarch64-linux-gnu)
	$(call require,qemu-aarch64,qemu-user)
	$(call native,aarch64,--toolchain $(abspath cmake/aarch64.cmake) -DGNN_TEST_ROUNDS=$(QEMU_ROUNDS))

# Instrumented kernels are slow to compile, so the baseline, which has no tunings of its own, is taken only without AVX2.
cpu_has = $(shell grep -m1 -ow $(1) /proc/cpuinfo)
SANITIZE_ISAS = $(if $(call cpu_has,avx2),avx2$(if $(call cpu_has,avx512f),;avx512),baseline)
SANITIZE_ARGS ?= "-DGNN_ISAS=$(SANITIZE_ISAS)" -DCMAKE_BUILD_TYPE=Debug "-DCMAKE_CXX_FLAGS_DEBUG=-Og -g1"

sanitize: sanitize-address sanitize-thread

sanitize-address: env
	$(call native,asan,-DGNN_SANITIZE=address$(comma)undefined $(SANITIZE_ARGS))

sanitize-thread: env
	$(call native,tsan,-DGNN_SANITIZE=thread $(SANITIZE_ARGS))
