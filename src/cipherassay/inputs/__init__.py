"""What checks read: images, and a scheme as a stream of bytes."""
