#include "kernel/pyboost/hooks/fresh_weights.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "kernel/pyboost/hooks/imports.h"
#include "kernel/pyboost/mindspore.h"
#include GNN_ACTOR_SET_HEADER

namespace gnn::pyboost {
namespace {

using mindspore::runtime::ActorSet;
using GraphInputs = std::vector<std::vector<mindspore::tensor::TensorPtr>>;
// Weak, so that no weight is kept alive, and yet no later storage can be taken for one that was freed.
using Storages = std::vector<std::weak_ptr<void>>;

// mindspore::runtime::GraphScheduler::Run
constexpr char kRunGraph[] =
    "_ZN9mindspore7runtime14GraphScheduler3RunEPNS0_8ActorSetERKSt6vectorIS4_ISt10shared_ptrINS_6tensor6TensorEESaIS8_"
    "EESaISA_EERKNS_9VectorRefENS0_22GraphExecutionStrategyE";

void *g_stock_run_graph = nullptr;

Storages StoragesOfWeights(const GraphInputs &inputs) {
  Storages storages;
  for (const auto &tensors : inputs) {
    for (const auto &tensor : tensors) {
      if (tensor != nullptr && tensor->is_parameter()) storages.emplace_back(tensor->device_address());
    }
  }
  return storages;
}

// Notes what the graph's weights are stored in, and says whether that differs from the last note.
bool HaveWeightsMoved(const ActorSet *graph, const GraphInputs &inputs) {
  static std::mutex mutex;
  static auto &noted = *new std::map<const ActorSet *, Storages>;
  const Storages now = StoragesOfWeights(inputs);
  if (now.empty()) return false;
  const std::lock_guard<std::mutex> locked(mutex);
  const Storages before = std::exchange(noted[graph], now);
  return !std::equal(now.begin(), now.end(), before.begin(), before.end(), [](const auto &one, const auto &other) {
    return !one.owner_before(other) && !other.owner_before(one);
  });
}

// Calls `visit(weight, copies)` for each weight that a branch or a loop is handed, if the graph has copies of it and
// none is in the weight's storage. MindSpore takes such a weight only once, even when it takes the others again.
template <class Visit>
void ForEachStaleWeightOfBranches(const ActorSet &graph, Visit visit) {
  if (graph.control_actors_ == nullptr) return;
  const auto search = [&](const auto &actors) {
    for (const auto &actor : actors) {
      for (const auto &key : actor->device_tensor_store_keys()) {
        const auto *const node = key.second->template cast_ptr<mindspore::Parameter>();
        if (node == nullptr || !node->has_default()) continue;
        const auto weight = node->default_param()->template cast<mindspore::tensor::TensorPtr>();
        if (weight == nullptr || weight->device_address() == nullptr) continue;
        const auto copies = mindspore::runtime::DeviceTensorStore::GetInstance().Fetch(key.second.get());
        const auto is_stale = [&](const auto &copy) {
          const auto storage = copy->device_address();
          return storage != nullptr && storage->IsPtrValid() && storage != weight->device_address();
        };
        if (!copies.empty() && std::all_of(copies.begin(), copies.end(), is_stale)) visit(*weight, copies);
      }
    }
  };
  const auto &actors = *graph.control_actors_;
  search(actors.entrance_actors_), search(actors.switch_actors_), search(actors.gather_actors_);
  search(actors.stack_actors_), search(actors.exit_actors_);
}

void RunGraph(void *scheduler, ActorSet *graph, const GraphInputs &inputs, const mindspore::VectorRef &args,
              mindspore::runtime::GraphExecutionStrategy strategy) {
  ForEachStaleWeightOfBranches(*graph, [](const auto &weight, const auto &copies) {
    // Bringing it from the host to the graph's device is left to MindSpore, which does so for the weights of kernels.
    const auto is_on_host = [](const auto &storage) {
      return storage->GetDeviceType() == mindspore::device::DeviceType::kCPU;
    };
    if (copies.size() > 1 || (is_on_host(weight.device_address()) && !is_on_host(copies[0]->device_address()))) return;
    copies[0]->set_device_address(weight.device_address());
    copies[0]->set_tensor_storage_info(weight.storage_info());
    copies[0]->set_new_ref_count(SIZE_MAX);
  });
  // This flag has a graph take its weights again. MindSpore sets it anew before each run that needs it.
  const bool have_moved = HaveWeightsMoved(graph, inputs);
  if (have_moved) graph->data_prepare_actor_->set_heter_weights(true);
  reinterpret_cast<decltype(&RunGraph)>(g_stock_run_graph)(scheduler, graph, inputs, args, strategy);
  if (have_moved) {
    graph->data_prepare_actor_->set_heter_weights(false);
    // Taking a weight may itself give it new storage.
    HaveWeightsMoved(graph, inputs);
  }
  ForEachStaleWeightOfBranches(*graph, [](const auto &, const auto &) {
    MS_LOG(EXCEPTION) << "ms_ops_gnn: a Parameter was given data on another device after this graph was compiled, and "
                         "its branches or loops have the old. Call ms.jit on the function again, or "
                         "compile_cache.clear() on the Cell.";
  });
}

}  // namespace

bool KeepWeightsFresh() { return RedirectImports(kRunGraph, reinterpret_cast<void *>(RunGraph), &g_stock_run_graph); }

}  // namespace gnn::pyboost
