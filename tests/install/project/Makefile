# A user's project, which builds a port with the flags from pkg-config.
app: port/app.cpp kernels.cpp has_device.o
	$(CXX) -std=c++17 $^ -o $@ $(shell pkg-config --cflags --libs cu2cl)

port/app.cpp: app.cu
	cu2cl $< -o port --no-cmake --quiet

kernels.cpp: port/app.cpp
	cmake -P $(shell pkg-config --variable=embed cu2cl) $@ app port/app.cl

has_device.o: CFLAGS += $(shell pkg-config --cflags cu2cl-cudart)
