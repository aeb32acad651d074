/* The real world's allow_time and milliseconds_left; see core/world.h. */
#ifndef PG_WORLD_CLOCK_H
#define PG_WORLD_CLOCK_H

void allow_time(unsigned milliseconds);
unsigned milliseconds_left(void);

#endif
