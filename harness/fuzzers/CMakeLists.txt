pest_layer(fuzzers)
