// The back end for C and C++: each subject is an executable that is linked to runtime/worker.
#pragma once

#include "execute/batch.hpp"

namespace pest {

std::unique_ptr<Backend> native_backend(const Module& module, const Signature& signature,
                                        const Subject& oracle, Isolation isolation);

} // namespace pest
