// Notes what a call left in an argument that get_input made. PEST pastes this after <pest/entry.h>, where a
// function has a pointer or reference parameter that it can write through.
#include <iterator>
#include <string_view>
#include <tuple>
#include <type_traits>

template <class __T> void __pest_note_value(const char* __name, const __T& __value);

// Clang passes a structure's members to this one at a time, last in the list. It passes the address of one
// that it cannot print, and then the format ends in *%p.
template <class... __All>
void __pest_note_member(const char* __name, const char* __format, const __All&... __all) {
    if constexpr (sizeof...(__All) == 4) {
        const auto& __last = std::get<3>(std::tie(__all...));
        using __Last = std::remove_cv_t<std::remove_reference_t<decltype(__last)>>;
        if constexpr (std::is_pointer_v<__Last> && requires { sizeof(*__last); })
            if (std::string_view(__format).find("*%p") != std::string_view::npos)
                return __pest_note_value(__name, *__last);
        __pest_note_value(__name, __last);
    }
}

template <class __T> void __pest_note_value(const char* __name, const __T& __value) {
    const auto __note_all = [&](const auto&... __parts) { (__pest_note_value(__name, __parts), ...); };
    if constexpr (std::is_floating_point_v<__T>) {
        __pest_note(__name, __pest_return_real(static_cast<double>(__value)), nullptr);
    } else if constexpr (std::is_integral_v<__T> || std::is_enum_v<__T>) {
        __pest_note(__name, __pest_return_integer(static_cast<__int128>(__value)), nullptr);
    } else if constexpr (std::is_class_v<__T> && std::is_convertible_v<const __T&, std::string_view>) {
        const std::string_view __text = __value;
        __pest_note(__name, __pest_make(__text.size(), __pest_text), __text.data());
    } else if constexpr (
        requires { std::begin(__value) != std::end(__value); } && !requires { typename __T::hasher; }) {
        long __count = 0; // tells {{1}, {2}} from {{1, 2}}
        for (auto __at = std::begin(__value); __at != std::end(__value); ++__at)
            ++__count;
        __note_all(__count);
        for (const auto& __element : __value)
            __note_all(__element);
    } else if constexpr (requires { std::tuple_size<__T>::value; }) {
        std::apply(__note_all, __value);
    } else if constexpr (requires { __value.has_value() && sizeof(*__value); }) {
        __value.has_value() ? __note_all(true, *__value) : __note_all(false);
#if __has_builtin(__builtin_dump_struct)
    } else if constexpr (std::is_class_v<__T> && std::is_aggregate_v<__T>) {
        __builtin_dump_struct(&__value, __pest_note_member, __name);
#endif
    } else {
        __pest_note(__name, __pest_make(0, __pest_refused), nullptr);
    }
}
