#pragma once

#include "python/binding/Function.h"
#include "python/binding/Options.h"

namespace arm_compute::python
{
Function::Steps combine(Function &f, const Options &options);
Function::Steps background(Function &f, const Options &options);
Function::Steps background_map(Function &f, const Options &options);
Function::Steps integrate(Function &f, const Options &options);

void bind_science(nb::module_ &module);
} // namespace arm_compute::python
