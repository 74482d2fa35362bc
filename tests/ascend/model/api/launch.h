// `Kernel GNN_GRID(blocks, ub_bytes, stream)(args...)`, which is `Kernel<<<blocks, ub_bytes, stream>>>(args...)` for
// the vendor's compiler.
#pragma once

#include <cstddef>

#include "api/types.h"

// ../lint compiles the real syntax.
#ifndef __CUDA__
#define GNN_GRID(blocks, ub_bytes, stream) << ::model::Grid(__NPU_ARCH__, blocks, ub_bytes, stream)
#define GNN_NAME_LAUNCH(kernel) ::model::NameLaunch(#kernel)
#endif

namespace model {

template <class Apply>
struct BoundGrid {
  LaunchShape shape;
  Apply apply;
};

class Grid {
 public:
  Grid(int arch, int64_t blocks, int ub_bytes, void *stream) : shape_{arch, blocks, ub_bytes, stream} {}
  Grid(int arch, int64_t blocks, std::nullptr_t, void *stream) : shape_{arch, blocks, 0, stream} {}

  template <class... Args>
  auto operator()(Args... args) const {
    static_assert(((std::is_trivial_v<Args> && std::is_standard_layout_v<Args>) && ...),
                  "[plain-data] a kernel's argument");
    auto apply = [=](auto kernel) { kernel(args...); };
    return BoundGrid<decltype(apply)>{shape_, apply};
  }

 private:
  LaunchShape shape_;
};

template <class... Params, class Apply>
void operator<<(void (*kernel)(Params...), const BoundGrid<Apply> &grid) {
  auto block = [&] { grid.apply(kernel); };
  Launch(grid.shape, [](void *body) { (*static_cast<decltype(block) *>(body))(); }, &block);
}

}  // namespace model

namespace AscendC {

inline int64_t GetBlockIdx() { return model::BlockIndex(); }
inline int64_t GetBlockNum() { return model::BlockCount(); }

}  // namespace AscendC
