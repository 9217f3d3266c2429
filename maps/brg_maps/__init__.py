"""Maps, designs and rulesets: the stock ones, and the reading of users' files."""
