pest_layer(corpus)
