"""Commander, after Gary Chambers' account of the AI in Darwinia and Multiwinia."""
