pest_layer(statistics)
