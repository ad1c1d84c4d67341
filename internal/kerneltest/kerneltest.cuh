namespace motes::kerneltest {

template <class T>
DEVICE T doubled(Counter* c, T x) {
  return sum<Array<T, 2>, T>({{x, x}}) + T(Counter_next(c));
}

}  // namespace motes::kerneltest
