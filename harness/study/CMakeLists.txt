pest_layer(study)
