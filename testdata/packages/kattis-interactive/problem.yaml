validation: custom interactive
