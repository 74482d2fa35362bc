from fuzz_oracle import _like, _need, _offsets, _size, _tensor, _within
from support import DTYPES, INDEX_DTYPES, reference


def matrix(fuzzer, letter, rows, cols, dtype):
    entries = fuzzer.length()
    return {
        f"indptr_{letter}": fuzzer.index(rows + 1, entries + 1, ordered=True),
        f"indices_{letter}": fuzzer.index(entries, cols),
        f"values_{letter}": fuzzer.data(entries, dtype),
    }


def arguments(fuzzer, dtypes=DTYPES):
    inner, cols, dtype = fuzzer.length() + 1, fuzzer.pick(fuzzer.length() + 1, 10**9), fuzzer.pick(*dtypes)
    factors = {**matrix(fuzzer, "a", fuzzer.length(), inner, dtype), **matrix(fuzzer, "b", inner, cols, dtype)}
    return {**factors, "num_cols": cols, "size": fuzzer.pick(None, None, 3, 300)}


def check_rows(indptr, indices):
    _tensor(indptr, INDEX_DTYPES, [1])
    _tensor(indices, INDEX_DTYPES, [1])
    _offsets(indptr, len(indices))


def check_factors(indptr_a, indices_a, indptr_b, indices_b, num_cols):
    check_rows(indptr_a, indices_a)
    check_rows(indptr_b, indices_b)
    _need(isinstance(num_cols, int) and num_cols >= 0)
    _within(indices_a[indptr_a[0] : indptr_a[-1]], len(indptr_b) - 1)
    _within(indices_b[indptr_b[0] : indptr_b[-1]], num_cols)


def verdict(indptr_a, indices_a, values_a, indptr_b, indices_b, values_b, num_cols, size):
    check_factors(indptr_a, indices_a, indptr_b, indices_b, num_cols)
    _tensor(values_a, DTYPES)
    _need(values_a.shape == indices_a.shape)
    _like(values_b, values_a, indices_b.shape)
    count = reference.spspmm_csr(indptr_a, indices_a, values_a, indptr_b, indices_b, values_b, num_cols)[0][-1]
    _need(size is None or count <= _size(size))
    return indptr_a.shape
