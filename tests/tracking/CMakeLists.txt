add_unit_test(tracking calibration.cpp deep.cpp detector.cpp scenes.cpp tracks.cpp)
add_oclgrind_test(tracking_oclgrind tracking @tiny slow)
add_data_test(tracking_public recordings.cpp)
