"""Estimates what the library's kernels cost on a Mali, with Mesa's compiler and no GPU. See docs/internals/mali.md."""
