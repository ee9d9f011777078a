materials:
  brick: {colour: walls/brick.png, normal: walls/brick_normal.png, specular: walls/brick_specular.png}
