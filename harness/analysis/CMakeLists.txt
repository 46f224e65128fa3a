pest_layer(analysis pest_execute)
