"""Every operator and output, three ways and at two sizes, beside its floor and its best peer."""
