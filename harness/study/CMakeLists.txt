pest_layer(study)
target_link_libraries(study_test PRIVATE pest_report)
