// Index arrays made from other index arrays. Every `out` is dense.
#pragma once

#include "kernel/ascend/host/job.h"

namespace gnn::ascend {

// out[i] = table[at[i]] for i below `count`, which is the table's length too. `out` has the table's dtype.
void Take(Job &job, const IndexArray &table, const IndexArray &at, int64_t count, const IndexArray &out);

// out[run, s] = how many of the run's `length` sorted keys are below s, for s from 0 to `segments`.
void OffsetsOfKeys(Job &job, const LanedIndex &keys, int64_t runs, int64_t length, int64_t segments,
                   const IndexArray &out);

// out[run, i] = how many of the run's `length` sorted keys are below its values[i], for i below `length`. A negative
// value gives -1, and one of `size` or more gives `length`: neither names a segment, before or after.
void RankAmongKeys(Job &job, const LanedIndex &keys, const LanedIndex &values, int64_t runs, int64_t length,
                   int64_t size, const IndexArray &out);

// out[item] = the item's segment in the only lane, whose offsets are dense, or `none`.
void SegmentOfItems(Job &job, const Segments &segments, const IndexArray &out, int64_t none = 0);

// out[i] = index[i], or -1 where other[i] is negative, for i below `count`.
void SharePadding(Job &job, const IndexArray &index, const IndexArray &other, int64_t count, const IndexArray &out);

// out[0] = the largest of `count` entries plus `extra`, saturating and never below 0.
void Largest(Job &job, const IndexArray &index, int64_t count, int64_t extra, const IndexArray &out);

}  // namespace gnn::ascend
