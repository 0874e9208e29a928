slosh_library(slosh_motion SOURCES follower.c motion.c LINK slosh_common)
