// Each query's neighbours in its cloud, by its distance to every point there, in float32.
#pragma once

#include "kernel/ascend/stages/clouds.h"

namespace gnn::ascend {

// Checked points as float32, a row of `pitch` for each dimension. Each row ends in a Compare's worth of zeros.
struct PointColumns {
  uint64_t address;
  int64_t dims, pitch;
  Clouds clouds;
};

// Coordinates are multiplied by a power of two, so that their squares neither overflow nor underflow. It follows from
// the largest of these, which are the bits of float32 magnitudes.
struct Extremes {
  IndexArray bits;
  int64_t count;
};

// A cell's rows, for each cloud or for all. With no periodic axis, a point's one image is itself.
struct Cells {
  Matrix rows;
  bool is_shared;
  int64_t periodic;
  // Rows of three bools that may turn axes off: none, one for all clouds, or one for each.
  uint64_t flags;
  int64_t flag_rows;
  float r, flattest;
  // How many steps along one, two or three vectors give an atom as many images of its own as it may have neighbours.
  float steps[3];
  // For each axis and atom, how many cells it was moved back.
  IndexArray wraps;
  // TieShare, and the caller's atoms, whose size it is a share of.
  float tie_share;
  Matrix atoms;
};

struct Search {
  PointColumns points, queries;
  Extremes extremes;
  Cells cells;
  int64_t k;
  // The square of r is fraction * 2^exponent, with a fraction from 1 to 2, or 0.
  float fraction;
  int32_t exponent;
  bool is_on_sphere, is_by_index, drops_self, is_nearest;
};

// The steps of a search, in their order. The first makes one with no limits.
Search MeasurePoints(Job &job, const Array &first, const IndexArray &first_padding, const OptionalArray &second,
                     const IndexArray &second_padding);
void SetRadius(Search &search, double r);
// With cells, it moves atoms into them. On a sphere, it makes unit vectors.
PointColumns ToColumns(Job &job, const Search &search, const Array &points, const Clouds &clouds);

struct NeighborCounts {
  // Where ties are kept, `reach` has the bits of each query's largest squared distance.
  IndexArray counts, reach, core_totals;
  uint32_t cores;
};
NeighborCounts CountNeighbors(Job &job, const Search &search);
// The length of `result` along `axis`. It waits for the counts only if that is open.
int64_t LengthOfEdges(Job &job, const NeighborCounts &counts, const Array &result, int64_t axis);
// `shifts` and `queries` may be absent.
void WriteNeighbors(Job &job, const Search &search, const NeighborCounts &counts, int64_t length,
                    const IndexArray &queries, const IndexArray &neighbors, const IndexArray &shifts);

// Row 0 or 1 of a [2, E] index.
inline IndexArray EdgeRow(const Array &edges, int64_t row) {
  IndexArray index = IndexOf(edges);
  index.address += row * edges.shape[1] * index.bytes;
  return index;
}

}  // namespace gnn::ascend
