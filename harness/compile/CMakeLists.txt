pest_layer(compile pest_corpus)
