pest_layer(experiment pest_analysis)
