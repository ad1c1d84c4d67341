// A libcuda.so.1 from the time of CUDA 10.2: it knows its version, and lacks newer functions.
int cuInit(unsigned flags) { return 0; }

int cuDriverGetVersion(int *version) {
	*version = 10020;
	return 0;
}
