pest_layer(pie)
