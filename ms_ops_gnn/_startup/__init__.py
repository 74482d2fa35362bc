"""What importing the package does."""
