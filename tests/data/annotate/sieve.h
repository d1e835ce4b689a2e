#pragma once

unsigned churn(unsigned rounds);

__attribute__((always_inline)) static inline unsigned
mix(unsigned state, unsigned value)
{
  return state * 31 + value; /* inlined */
}
