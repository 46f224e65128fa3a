pest_layer(trial)
