#include "statistics/distributions.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/quadrature/trapezoidal.hpp>
#include <boost/math/tools/roots.hpp>
#include <numbers>

namespace pest {
namespace {

using PlainDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Student = boost::math::students_t_distribution<double, PlainDoubles>;

double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// The chance that `count` standard normal values all lie within `range` of the largest.
double normal_range_below(double range, double count) {
    const auto given_largest = [&](double z) {
        const double density = std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
        return count * density * std::pow(normal_below(z) - normal_below(z - range), count - 1);
    };
    return boost::math::quadrature::trapezoidal(given_largest, -9.0, 9.0, 1e-12);
}

} // namespace

double normal_two_sided_p(double z) { return 2 * normal_below(-std::abs(z)); }

double student_two_sided_p(double t, double degrees) { return 2 * cdf(Student(degrees), -std::abs(t)); }

double student_quantile(double probability, double degrees) {
    return quantile(Student(degrees), probability);
}

double normal_range_quantile(double probability, std::size_t count) {
    const auto excess = [&](double range) { return normal_range_below(range, count) - probability; };
    return boost::math::tools::bisect(excess, 0.0, 16.0, boost::math::tools::eps_tolerance<double>(40)).first;
}

} // namespace pest
