pest_layer(report pest_experiment)
