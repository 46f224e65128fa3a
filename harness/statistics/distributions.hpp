// Tail areas and quantiles. Boost.Math is slow to compile, so the statistics reach it through here.
#pragma once

#include <cstddef>

namespace pest {

double normal_two_sided_p(double z);
double student_two_sided_p(double t, double degrees);
double student_quantile(double probability, double degrees);
// The quantile of the range of `count` standard normal values: Tukey's q with infinite degrees of freedom.
double normal_range_quantile(double probability, std::size_t count);

} // namespace pest
