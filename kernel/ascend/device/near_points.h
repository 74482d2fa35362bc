// One query's distances to its cloud, a tile at a time on the vector unit. The scalar unit sees only the near points.
#pragma once

#include "kernel/ascend/device/clouds.h"
#include "kernel/ascend/device/lattice.h"
#include "kernel/ascend/device/vector.h"

namespace gnn::ascend {

// The bits of squared distances, which are not negative, are in their order. An id is point * images + image.
struct Near {
  int32_t distance;
  int64_t id;

  GNN_INLINE bool operator<(const Near &other) const {
    return distance < other.distance || (distance == other.distance && id < other.id);
  }
};

constexpr int32_t kFarthestBits = 0x7f7fffff;

class NearPoints {
 public:
  GNN_INLINE NearPoints(TPipe &pipe, const Search &search)
      : search_(search),
        points_(search.points.clouds),
        queries_(search.queries.clouds),
        lattice_(search.cells, ScaleOf(search.extremes)) {
    pipe.InitBuffer(columns_, kColumnFloats * sizeof(float));
    pipe.InitBuffer(sums_, kMostPoints * sizeof(float));
    pipe.InitBuffer(gaps_, kMostPoints * sizeof(float));
    pipe.InitBuffer(mask_, kMostPoints / 8);
    const int64_t exponent = search.exponent + 2 * ScaleExponent(search.extremes);
    const int64_t bits = SameBits<int32_t>(search.fraction) + exponent * (1 << 23);
    within_ = static_cast<int32_t>(Least(Greatest(bits - 1, 1 << 23), kFarthestBits));
  }

  GNN_INLINE void SetQuery(int64_t query) {
    query_ = query;
    if (queries_.NumberOf(query) == cloud_) return;
    cloud_ = queries_.NumberOf(query);
    rows_ = points_.RowsOf(cloud_);
    lattice_.SetCloud(points_, cloud_);
  }

  GNN_INLINE int64_t cloud() const { return cloud_; }
  GNN_INLINE int64_t cloud_size() const { return rows_.end - rows_.begin; }
  GNN_INLINE const Lattice &lattice() const { return lattice_; }

  // Gives `visitor.Take` each point within r, but may leave out those beyond `visitor.Bound()`.
  template <class Visitor>
  GNN_INLINE void Scan(Visitor &visitor) {
    if (search_.fraction == 0) return;
    const int64_t images = lattice_.images(), self = search_.drops_self ? query_ * images + images / 2 : -1;
    const LocalTensor<float> sums = sums_.Get<float>(), gaps = gaps_.Get<float>();
    for (int64_t first = rows_.begin; first < rows_.end; first += kMostPoints) {
      const auto count = static_cast<int32_t>(Least(kMostPoints, rows_.end - first));
      const int32_t lanes = Align(count, kCompareLanes);
      for (int64_t image = 0; image < images; ++image) {
        Measure(first, lanes, image);
        Fill(gaps, SameBits<float>(static_cast<int32_t>(Least(within_, visitor.Bound()))), lanes);
        vec::Compare(mask_.Get<uint8_t>(), sums, gaps, AscendC::CMPMODE::LE, lanes);
        const ScalarScope scalar;
        for (int32_t word = 0; word * 32 < count; ++word) {
          uint32_t bits = mask_.Get<uint32_t>().GetValue(word);
          for (int32_t i = word * 32; bits != 0 && i < count; ++i, bits >>= 1) {
            const int64_t id = (first + i) * images + image;
            if ((bits & 1) != 0 && id != self) visitor.Take({As<int32_t>(sums).GetValue(i), id});
          }
        }
      }
    }
  }

 private:
  static constexpr int32_t kMostPoints = 2048, kColumnFloats = 12 * kMostPoints;

  GNN_INLINE void Measure(int64_t first, int32_t lanes, int64_t image) {
    const PointColumns &queries = search_.queries;
    const LocalTensor<float> sums = sums_.Get<float>(), gaps = gaps_.Get<float>();
    int32_t shift[3];
    lattice_.ShiftOf(image, shift);
    Fill(sums, 0.0f, lanes);
    const int32_t held = kColumnFloats / lanes;
    for (int64_t d = 0; d < queries.dims; ++d) {
      if (d % held == 0) Load(first, lanes, d, Least(held, queries.dims - d));
      const float own = Global<float>(queries.address).GetValue(d * queries.pitch + query_);
      vec::Adds(gaps, columns_.Get<float>()[static_cast<uint32_t>(d % held * lanes)], -own, lanes);
      // Added last, so that an atom's opposite images tie exactly.
      if (search_.cells.periodic != 0) vec::Adds(gaps, gaps, lattice_.Offset(shift, d), lanes);
      vec::Mul(gaps, gaps, gaps, lanes);
      vec::Add(sums, sums, gaps, lanes);
    }
  }

  // A cloud that fits the buffer is loaded once for all its queries.
  GNN_INLINE void Load(int64_t first, int32_t lanes, int64_t first_dim, int64_t dims) {
    const PointColumns &points = search_.points;
    const uint64_t address = points.address + (first_dim * points.pitch + first) * sizeof(float);
    if (address == loaded_ && lanes == loaded_lanes_) return;
    loaded_ = address, loaded_lanes_ = lanes;
    Sync<HardEvent::V_MTE2>();
    for (int64_t d = 0; d < dims; ++d) {
      AscendC::DataCopyPad(columns_.Get<float>()[static_cast<uint32_t>(d * lanes)],
                           Global<float>(address + d * points.pitch * sizeof(float)),
                           AscendC::DataCopyExtParams{1, static_cast<uint32_t>(lanes * sizeof(float)), 0, 0, 0},
                           AscendC::DataCopyPadExtParams<float>{false, 0, 0, 0});
    }
    Sync<HardEvent::MTE2_V>();
  }

  const Search &search_;
  const CloudFinder points_, queries_;
  Lattice lattice_;
  AscendC::TBuf<TPosition::VECIN> columns_;
  AscendC::TBuf<TPosition::VECCALC> sums_, gaps_, mask_;
  int32_t within_, loaded_lanes_ = 0;
  uint64_t loaded_ = 0;
  int64_t query_ = 0, cloud_ = -1;
  Range rows_ = {0, 0};
};

}  // namespace gnn::ascend
