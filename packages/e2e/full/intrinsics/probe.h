enum { MAX_INPUTS = 16, INPUT_SIZE = 64 };

extern _Alignas(16) unsigned char inputs[MAX_INPUTS][INPUT_SIZE], output[INPUT_SIZE];

/* `floats` has the size of the floats in the result and then in each input, or 0 where there are none. */
void probe(const char *name, void (*test)(void), const char *floats);
