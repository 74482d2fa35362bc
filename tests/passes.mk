# What CI runs, and what it samples. A pass is one run of pytest, and `make pass-NAME` runs it alone.
#
# `make test` has every case that runs on a CPU. The other passes repeat some on another route or chip, and divide them:
# --share=K/N takes a pass's part of each test's cases, by a hash of their names, but for those that --whole names.
# Inside `make test`, the ways to compile and the instruction sets divide the calls in the same way (shares.py), and the
# transforms take one call of each op. MS_OPS_GNN_TEST_IN_FULL=1 gives every pass every case.

# The longest come early, so that no core waits for the end of another's.
ci-builds: clang build sanitize-address ascend-model test-op-model lint-ascend lint test-baseline
test: pass-operators pass-models pass-async
ci-other-routes: test-fallback-ascend test-fallback test-ascend-all
test-fallback: pass-fallback-contract pass-fallback-layers
test-fallback-ascend: pass-bare-contract pass-bare-layers pass-bare-glue
test-ascend-all: test-ascend-backend test-ascend
test-ascend-backend: $(foreach chip,2201 3510,$(addsuffix -$(chip),pass-layers pass-compiled pass-glue pass-eager))
test-ascend: pass-tools pass-eager-2201 pass-eager-3510 pass-faults ascend-cpp

# On few cores, MindSpore's spinning pipeline threads make each stock op several times slower, until a process first
# calls the package. So only the tests that could meet a race have default settings.
ASYNC := tests/test_traps.py tests/examples/test_docs.py tests/robustness tests/contract/test_modes.py
MODELS := tests/layers tests/deployment
pass-operators = $(BLOCKING) $(ON_CPU) $(addprefix --ignore=,tests/ascend $(ASYNC) $(MODELS))
pass-models = $(BLOCKING) $(ON_CPU) $(MODELS)
pass-async = env -u MS_DEV_LAUNCH_BLOCKING $(ON_CPU) $(ASYNC)

# The py_method route is the same Python on CPU and on an Ascend with no kernels ("bare"). It makes dozens of stock calls
# for each of ours, so it skips the sweeps that are aimed at kernels. Only those promise that COO and CSR round alike.
FALLBACK_CONTRACT := tests/contract -m "any_route or (eager and not large and not sweep)" \
  --whole=test_first_derivative --whole=test_a_sample_in_a_graph -k "not csr_form_give_the_same_bits"
FALLBACK_LAYERS := tests/layers -k "bad_input or (second_derivative and eager) or (compiles_once and gcn)"
pass-fallback-contract = MS_OPS_GNN_ROUTE=py_method $(BLOCKING) $(ON_CPU) $(FALLBACK_CONTRACT) --share=1/2
pass-fallback-layers = MS_OPS_GNN_ROUTE=py_method $(BLOCKING) $(ON_CPU) $(FALLBACK_LAYERS) --share=1/2
pass-bare-contract = $(BLOCKING) $(ON_BARE) $(FALLBACK_CONTRACT) --share=2/2
pass-bare-layers = $(BLOCKING) $(ON_BARE) $(FALLBACK_LAYERS) --share=2/2
pass-bare-glue = $(BLOCKING) $(ON_BARE) tests/contract/test_every_function.py::test_every_dtype \
  $(addprefix tests/ascend/glue/test_,training.py ge.py kernel_mods.py::test_float64_is_refused)

# Each chip takes all the cases where its arithmetic may differ. The C++ tests try many more numbers of cores.
ASCEND_TESTS ?= eager and not large
EAGER = tests/contract -m "$(ASCEND_TESTS)" $(addprefix --whole=test_,special_values.py extreme_std.py every_dtype)
pass-eager-2201 = $(BLOCKING) $(call ON_CHIP,2201 --cores 48) $(EAGER) --share=1/2
pass-eager-3510 = $(BLOCKING) $(call ON_CHIP,3510 --cores 3) $(EAGER) --share=2/2

# MindSpore's front end is the same for every device, so what tests only that is left to `make test`.
COMPILED := tests/contract -m "not eager and not large"
FRONT_END := dynamic_rank or (follows_new_values and not trace) or (capture_mode and method) or fullgraph
ON_3510 := GRAPH_MODE-ops or other_dtypes or float_gradients or zero_sizes
SAMPLED = $(if $(filter 1,$(MS_OPS_GNN_TEST_IN_FULL)),,-k "$(1)")
pass-compiled-2201 = $(BLOCKING) $(call ON_CHIP,2201) $(COMPILED) $(call SAMPLED,not ($(FRONT_END) or $(ON_3510)))
pass-compiled-3510 = $(BLOCKING) $(call ON_CHIP,3510) $(COMPILED) $(call SAMPLED,test_modes.py and ($(ON_3510)))

# One test compiles every kind of layer. Of the others' cases, a chip takes a third.
pass-layers-2201 = $(BLOCKING) $(call ON_CHIP,2201) tests/layers -m "not large" --share=1/3 \
  --whole=test_one_compiled_step -k "not ((vmap and not all) or (each_example and not gat) or (O2-compiled and not gat))"
pass-layers-3510 = $(BLOCKING) $(call ON_CHIP,3510) tests/layers --share=2/3 \
  -k "another_dtype or any_small_graph or (second_derivatives and eager)"

# The glue is one build for both chips, so the second takes only the tests of it that reach kernels.
FUZZ := tests/robustness/test_fuzz.py --whole=glue/
pass-glue-2201 = $(PIPELINED) $(call ON_CHIP,2201) $(FUZZ) --share=1/2 tests/ascend/glue
pass-glue-3510 = $(PIPELINED) $(call ON_CHIP,3510) $(FUZZ) --share=2/2 \
  $(addprefix tests/ascend/glue/test_,cost.py kernel_mods.py training.py)
pass-faults = $(call ON_CHIP,faulty) -o "pythonpath=. tests tests/contract" tests/ascend/faults
pass-tools = $(PYTHON) $(PYTEST) tests/ascend

PASSES := $(filter pass-%,$(.VARIABLES))
.PHONY: $(PASSES) ci-builds ci-other-routes test-fallback test-fallback-ascend test-ascend test-ascend-backend test-ascend-all
$(filter pass-bare-% %-2201 %-3510 pass-faults pass-tools,$(PASSES)): ascend-model
$(PASSES): build
	$($@)
