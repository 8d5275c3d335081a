"""The SDKs of the other languages. The Python here only builds and tests them."""
