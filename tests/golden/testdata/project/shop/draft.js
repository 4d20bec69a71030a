function draft() {
  total = = 1;
  return total;
}

function finish() {
  return 2;
}
