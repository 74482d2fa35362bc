// The products of dense matrices, with a matrix for each segment of the rows. No argument is empty.
#pragma once

#include "kernel/cpu/engine/index/segments.h"
#include "kernel/cpu/engine/rows/epilogue.h"

namespace gnn::cpu::GNN_ISA {

// out[rows of segment i] = x[those rows] @ row i of `weights`, which is a matrix, then the bias and the ReLU.
void MultiplyRows(const Segments &segments, const Matrix &x, const Matrix &weights, bool is_transposed,
                  const Matrix &bias, bool relu, const Matrix &out);

// Row i of `out` is the matrix x[rows of segment i].T @ other[those rows].
void SumOverRows(const Segments &segments, const Matrix &x, const Matrix &other, const Matrix &out);

}  // namespace gnn::cpu::GNN_ISA
