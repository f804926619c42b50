"""One module for each layer, filling in what a document lacks. `pipeline` puts them in order."""
