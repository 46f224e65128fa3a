pest_layer(check)
