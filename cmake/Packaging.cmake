# Installation and the CPack package.
