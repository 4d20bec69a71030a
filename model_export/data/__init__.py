"""Tables of labelled metrics: their types, their storage, and rule evaluation on them."""
