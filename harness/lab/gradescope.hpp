// A lab as a Gradescope autograder.
#pragma once

#include "lab/feedback.hpp"

namespace pest {

// Holds PEST, the built subjects, their libraries and the loader: it needs only an x86-64 Linux kernel,
// bash and chmod.
std::string autograder_zip(const Lab& lab, const LabSubjects& subjects);

// results.json. If PEST failed it throws, so that Gradescope shows an error and not a mark.
std::string gradescope_results(const Lab& lab, const TestForm& form, const Submission& submission,
                               const Mark& mark);

} // namespace pest
