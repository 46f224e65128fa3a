#include "cli/drdr_view.hpp"

#include "analysis/drdr_fit.hpp"

namespace pest {

Table drdr_table(const PieResult& result) {
    Table table{{{"figure", "DRDR against"},
                 {"locations"},
                 {"tests"},
                 {"r"},
                 {"r2"},
                 {"t"},
                 {"p"},
                 {"rho"},
                 {"rho_p"}}};
    for (const auto& [name, figure] :
         {std::pair("infection", InfectionFigure::mean), std::pair("infection_min", InfectionFigure::minimum),
          std::pair("infection_per_execution", InfectionFigure::per_execution)}) {
        const auto [linear, rank] = fit_to_drdr(result, figure);
        table.add({name, linear.count, result.tests - result.invalid - result.unstable, linear.r,
                   linear.r ? Table::Cell(*linear.r * *linear.r) : Table::Cell(), linear.t, linear.p, rank.r,
                   rank.p});
    }
    return table;
}

} // namespace pest
