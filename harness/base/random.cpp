#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <pest/random.hpp>

namespace pest {

std::int64_t Random::integer(std::int64_t low, std::int64_t high) {
    return boost::random::uniform_int_distribution<std::int64_t>(low, high)(*this);
}

double Random::real() { return boost::random::uniform_01<double>()(*this); }

} // namespace pest
