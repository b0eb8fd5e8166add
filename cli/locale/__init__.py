"""The players' language. The engine and the records speak English, and text is translated as it is shown."""
