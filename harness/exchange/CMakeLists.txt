pest_layer(exchange)
