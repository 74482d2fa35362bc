#include "kernel/cpu/engine/drawing/hubs.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <unordered_map>

#include "kernel/common/error.h"

namespace gnn::cpu {

constexpr int64_t kEdgesOfLeaf = 32;

Hub::Hub(const EdgeWeights &weights, int64_t first, int64_t length)
    : first_(first),
      length_(length),
      available_(weights.CountPositive(first, length)),
      top_(weights.TopExponent(first, length)) {
  while (leaves_ * kEdgesOfLeaf < length) leaves_ *= 2;
  sums_.resize(2 * leaves_);
  for (int64_t i = 0; i < length; ++i) sums_[leaves_ + i / kEdgesOfLeaf] += Scaled(weights[first + i]);
  for (int64_t node = leaves_ - 1; node > 0; --node) sums_[node] = sums_[2 * node] + sums_[2 * node + 1];
}

// No sum overflows, and no weight but 0 gives 0.
double Hub::Scaled(const Magnitude &weight) const {
  const int64_t exponent = std::clamp<int64_t>(weight.exponent - top_ + 920, -1050, 920);
  return std::ldexp(static_cast<double>(weight.mantissa), static_cast<int>(exponent));
}

std::vector<int64_t> Hub::Draw(Random &random, const EdgeWeights &weights, int64_t count, bool replace) const {
  std::vector<int64_t> drawn;
  std::set<int64_t> taken;
  // The sums above a taken edge are made again: subtracting a heavy one would leave only its rounding error.
  std::unordered_map<int64_t, double> reduced;
  const auto sum_of = [&](int64_t node) { return reduced.count(node) ? reduced[node] : sums_[node]; };
  const auto left_of = [&](int64_t edge) { return taken.count(edge) ? 0.0 : Scaled(weights[edge]); };
  while (count-- > 0) {
    double dart = static_cast<double>(random.Next() >> 11) * 0x1p-53 * sum_of(1);
    int64_t node = 1;
    while (node < leaves_) {
      node *= 2;
      if (dart >= sum_of(node) && sum_of(node + 1) > 0) dart -= sum_of(node++);
    }
    const int64_t begin = first_ + (node - leaves_) * kEdgesOfLeaf;
    const int64_t end = std::min(begin + kEdgesOfLeaf, first_ + length_);
    int64_t hit = -1;
    for (int64_t edge = begin; edge < end && dart >= 0; ++edge) {
      const double weight = left_of(edge);
      if (weight > 0) hit = edge;
      dart -= weight;
    }
    if (hit < 0) FailValue(weights.caller(), "weight was changed during an epoch. Change it between epochs");
    if (replace) {
      drawn.push_back(hit);
      continue;
    }
    taken.insert(hit);
    double sum = 0;
    for (int64_t edge = begin; edge < end; ++edge) sum += left_of(edge);
    for (reduced[node] = sum; node > 1; node /= 2) reduced[node / 2] = sum += sum_of(node ^ 1);
  }
  drawn.insert(drawn.end(), taken.begin(), taken.end());
  return drawn;
}

Hubs::~Hubs() {
  for (const auto &slot : slots_) delete slot.load();
}

const Hub *Hubs::Of(const EdgeWeights &weights, int64_t first, int64_t length) {
  if (length < kLeastLength) return nullptr;
  auto &slot = slots_.at(first / kLeastLength);
  const Hub *hub = slot.load();
  if (hub == nullptr) {
    auto made = std::make_unique<Hub>(weights, first, length);
    if (slot.compare_exchange_strong(hub, made.get())) hub = made.release();
  }
  // Offsets are checked only where they are read, so rows may overlap.
  return hub->Is(first, length) ? hub : nullptr;
}

}  // namespace gnn::cpu
