pest_layer(generate pest_strategies)
