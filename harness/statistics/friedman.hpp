// Whether some treatments rank higher than others over many blocks, such as strategies over modules.
#pragma once

#include <optional>
#include <vector>

namespace pest {

struct Friedman {
    struct Test {
        double statistic = 0;           // corrected for ties
        double p = 1;                   // by permutation within blocks; exact unless there are very many
        double critical_difference = 0; // Nemenyi's: mean ranks further apart differ significantly
    };
    std::vector<double> mean_ranks; // 1 is the highest score
    std::optional<Test> test;       // none if these blocks and their ties could not reach significance
};

// blocks[b][t] is the score of treatment t in block b. Needs a block and two treatments.
Friedman friedman(const std::vector<std::vector<double>>& blocks);

} // namespace pest
