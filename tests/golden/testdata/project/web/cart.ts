export function addItem(cart: Cart, sku: string, quantity: number, price: number): void {
  if (cart.open && quantity > 0 && price >= 0) cart.items.push({ sku, quantity, price });
}
