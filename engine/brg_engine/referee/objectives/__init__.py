"""The stages of the objective modes. Each module is one feature, and knows of no mode."""
