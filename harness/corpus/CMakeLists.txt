pest_layer(corpus pest_base)
