#include "../native-harness.h"
