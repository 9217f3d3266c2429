"""The menu. It only asks; whoever runs it carries out the choice."""
