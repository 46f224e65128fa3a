pest_layer(execute pest_compile)
