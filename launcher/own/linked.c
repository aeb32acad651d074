/* The inputs of a launcher that is linked with generated C. */
#include "launcher/inputs.h"

const launch_input *own_inputs(void) {
    return launch_inputs;
}
