"""The bundled families: their facts and compact templates."""
