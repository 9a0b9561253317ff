// Names that Unreal and the Windows headers take as macros. Any use of one in our headers fails to compile.
// Unreal includes the standard library before it defines them, and so does this file.
#include "standard_headers.h"

#define check(...) @
#define verify(...) @
#define ensure(...) @
#define TEXT(...) @
#define min(...) @
#define max(...) @
#define PI @
#define INDEX_NONE @
#define near @
#define far @
#define IN @
#define OUT @
