pest_layer(transform)
