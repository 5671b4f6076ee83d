# As a CUDA project has it. The program prints 7 * 3 + 4 + 100, and 2.5.
NVCC = nvcc
FLAGS = -std=c++11 -gencode arch=compute_50,code=sm_50 -Xcompiler -Wall,-fPIC --use_fast_math -Xptxas -v -Iinclude -MMD -MP

app: src/main.o src/upload.o libtimes.a libplus.so
	$(NVCC) src/main.o src/upload.o -L. -ltimes -lplus -Xlinker -rpath,'$$ORIGIN' -lcudart -lcuda -o $@
libtimes.a: src/a/step.o
	$(NVCC) -lib $^ -o $@
libplus.so: src/b/step.o src/half.o
	$(NVCC) -shared $^ -o $@
src/a/step.o: FLAGS += -DAMOUNT=3
src/b/step.o: FLAGS += -D AMOUNT=4
%.o: %.cu
	$(NVCC) $(FLAGS) -c $< -o $@
%.o: %.cpp
	$(NVCC) $(FLAGS) -c $< -o $@
%.o: %.c
	$(NVCC) $(FLAGS) -c $< -o $@

-include src/*.d src/*/*.d
