"""The bundled tables; README.md gives the source and licence of each."""
