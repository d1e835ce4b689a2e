static inline __attribute__((always_inline)) unsigned
mix(unsigned value)
{
  value ^= value >> 7;
  return value * 2654435761u;
}

static inline __attribute__((always_inline)) unsigned
mix_twice(unsigned value)
{
  unsigned once = mix(value);

  return mix(once + 1);
}
