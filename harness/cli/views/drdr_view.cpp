#include "cli/views/drdr_view.hpp"

#include "base/text.hpp"
#include "pie/drdr_fit.hpp"

namespace pest {

Table drdr_fits(const CodeView& code, const PieResult& result) {
    const std::vector<DrdrPoint> points = drdr_points(code.metamutant, result);
    Table table{{{"figure", "DRDR against"},
                 {"locations"},
                 {"tests"},
                 {"r"},
                 {"r2"},
                 {"t"},
                 {"p"},
                 {"rho"},
                 {"rho_p"}}};
    for (const auto& [name, figure] : {std::pair("infection", &DrdrPoint::infection),
                                       std::pair("infection_min", &DrdrPoint::infection_min),
                                       std::pair("infection_paper", &DrdrPoint::infection_paper)}) {
        const auto [linear, rank] = fit_to_drdr(points, figure);
        table.add({name, linear.count, result.tests - result.invalid - result.unstable, linear.r,
                   linear.r ? Table::Cell(*linear.r * *linear.r) : Table::Cell(), linear.t, linear.p, rank.r,
                   rank.p});
    }
    return table;
}

Table drdr_scatter(const CodeView& code, const PieResult& result) {
    constexpr std::size_t code_width = 60;
    Table table{{{"file"},
                 {"line"},
                 {"column"},
                 {.name = "code", .wraps = true},
                 {"drdr"},
                 {"infection"},
                 {"infection_min"},
                 {"infection_paper"}}};
    for (const DrdrPoint& point : drdr_points(code.metamutant, result)) {
        const Location& location = code.metamutant.locations[point.location];
        table.add({code.file_name(location.span.file), location.span.line, location.span.column,
                   excerpt(location.text, code_width), point.drdr, point.infection, point.infection_min,
                   point.infection_paper});
    }
    return table;
}

} // namespace pest
