class Checkout {
  int computeTotal(int net, int tax, int shipping, int discount) {
    return net + tax + shipping - discount;
  }
}
