// Each case reads one kind of state and then spoils it, so it answers differently if any is left over.
#include <exception>
#include <iostream>
#include <locale>
#include <mutex>
#include <new>
#include <sstream>
#include <string>

namespace {
struct Commas : std::numpunct<char> {
    std::string do_grouping() const override { return "\1"; }
};
struct Loud {
    Loud() { std::cout << "start "; }
    ~Loud() { std::cout << "end"; }
} loud;
struct Spinner {
    int n;
    ~Spinner() {
        while (n % 2 != 0) {
        }
    }
};
thread_local std::string diary = "a text too long to be kept inside the string itself";
std::once_flag once;
} // namespace

std::string f(int kind, int n) {
    std::ostringstream seen;
    switch (kind) {
    case 0: std::cout << n + 10 << std::hex << std::showbase; break;
    case 1: std::cout << n / 7.0; std::cout.precision(2); std::cout.width(9); std::cout.fill('*'); break;
    case 2: std::cout << n; std::cout.setstate(std::ios::failbit); break;
    case 3: std::cout << n; std::cout.rdbuf(nullptr); break;
    case 4: seen << n * 1000; std::locale::global(std::locale(std::locale(), new Commas)); break;
    case 5: seen << std::ios::sync_with_stdio(false); std::cout << n; break;
    case 6: seen << std::cin.good(); std::cin >> n; break;
    case 7: seen << std::ios::xalloc() << std::cout.iword(20)++; break;
    case 8: seen << diary; diary += "!"; break;
    case 9: std::call_once(once, [&] { seen << "first"; }); break;
    case 10: seen << (std::set_new_handler([] {}) == nullptr); std::set_terminate([] { std::exit(0); }); break;
    case 11: seen << std::uncaught_exceptions(); try { const Spinner spinner{n}; throw n; } catch (int) {} break;
    case 12: seen << bool(std::current_exception()); try { throw n; } catch (int) { if (n % 2) __builtin_trap(); } break;
    case 13: if (n % 2) throw n; break;
    case 14: { static const int first = n % 2 ? *static_cast<volatile int*>(nullptr) : n; seen << first; break; }
    default: break;
    }
    return seen.str();
}
