lodeminer_add_test(sph_test SOURCES sph_test.cpp LINK lodeminer_algos)
