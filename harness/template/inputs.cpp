// The input model: one test from a sequence of bounded choices, which each strategy answers in its own way.
#include <pest/inputs.hpp>

std::string make_test(pest::Choices& choose) {
    const std::int64_t grams = choose.one_in(10) ? choose.integer(-5, 5) : choose.integer(1, 2200);
    const bool express = choose.one_in(2);
    return std::to_string(grams) + (express ? " 1" : " 0");
}
