// What the coverage pass and trial/coverage.cpp agree on. The linker joins each section in the order of
// files.
#pragma once

#define PEST_COVERED_SECTION "pest_covered" // a byte for each point, set when it is passed
// A name for each point, ended by a NUL. That of a line starts with L, and that of a branch's outcome with B.
// The copies of a template or of an inline function have the same names.
#define PEST_POINTS_SECTION "pest_points"
