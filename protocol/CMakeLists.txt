pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
slosh_library(slosh_messages SOURCES messages.c message_fields.c LINK slosh_common PkgConfig::CJSON)
