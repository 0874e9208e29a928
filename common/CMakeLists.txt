file(GLOB sources CONFIGURE_DEPENDS *.c)
slosh_library(slosh_common SOURCES ${sources} LINK m Threads::Threads)
