pest_layer(project)
