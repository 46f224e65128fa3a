pest_layer(advice)
