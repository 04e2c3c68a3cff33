"""What is compared across papers."""
