#undef NDEBUG
#include <assert.h>
#include <stdbool.h>

bool is_leap_year(int year);

int main(void) {
    assert(is_leap_year(2024));
    assert(!is_leap_year(2023));
}
