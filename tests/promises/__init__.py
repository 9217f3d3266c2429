"""What each release offered and stored must go on working. These tests use it as its users do."""
