#include "kernel/pyboost/hooks/float_identity.h"

#include "kernel/pyboost/hooks/imports.h"
#include "kernel/pyboost/mindspore.h"

namespace gnn::pyboost {
namespace {

void *g_stock_floats_equal = nullptr;

bool FloatsEqual(const mindspore::FP32Imm *one, const mindspore::FP32Imm &other) {
  const double a = one->prim_value(), b = other.prim_value();
  // A float that did not come from Python has 0 here.
  if (a != 0 && b != 0 && (a < b || b < a)) return false;
  return reinterpret_cast<decltype(&FloatsEqual)>(g_stock_floats_equal)(one, other);
}

}  // namespace

bool TellFloatsApart() {
  return RedirectImports("_ZNK9mindspore7FP32ImmeqERKS0_", reinterpret_cast<void *>(FloatsEqual),
                         &g_stock_floats_equal);
}

}  // namespace gnn::pyboost
