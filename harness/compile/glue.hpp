// get_input and the call of the subject, written out from the oracle's signature.
#pragma once

#include "corpus/module.hpp"
#include "corpus/signature.hpp"

namespace pest {

// A C++ subject's text followed by control.cpp's.
std::string with_control(const SourceFile& subject, const SourceFile& control);

// The program with the entry points of <pest/entry.h>, which for C and a control.cpp takes one more file.
Program with_glue(const Module& module, const Signature& signature, Program program);

} // namespace pest
