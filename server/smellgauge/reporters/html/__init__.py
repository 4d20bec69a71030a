"""The offline HTML page of `smellgauge report`."""
